url: https://github.com/portworx/helm/pull/26
root_cause: The pre-install check cannot reach the key-value store because the endpoint given is not a valid address, and runs into its deadline; the endpoint had to be corrected.
must:
  - 10\.96\.20\.290
objects:
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: dockyard-store-check
      annotations:
        helm.sh/hook: pre-install
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      activeDeadlineSeconds: 18
      backoffLimit: 0
      template:
        metadata:
          labels:
            job: dockyard-store-check
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: check
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "checking the key-value store"
                  host=${STORE_ENDPOINT#http://}
                  until nc -w 2 "${host%:*}" "${host#*:}" </dev/null 2>/dev/null; do echo "no answer from $STORE_ENDPOINT/version"; sleep 2; done
                  echo "the store answers"
              env:
                - name: STORE_ENDPOINT
                  value: http://10.96.20.290:2379
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: dockyard
    spec:
      selector:
        matchLabels:
          app: dockyard
      template:
        metadata:
          labels:
            app: dockyard
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: node
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "storage node is up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 9001 -h /tmp/www
              env:
                - name: STORE_ENDPOINT
                  value: http://10.96.20.290:2379
              ports:
                - name: main
                  containerPort: 9001
              readinessProbe:
                tcpSocket:
                  port: 9001
                periodSeconds: 2
