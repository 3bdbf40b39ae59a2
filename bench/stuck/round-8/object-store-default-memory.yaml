url: https://github.com/minio/minio/issues/13048
root_cause: The chart's default memory request for each server is more than the node has; it had to be lowered.
must:
  - memory
  - request|insufficient
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: bucketry
    spec:
      selector:
        app: bucketry
      ports:
        - name: main
          port: 9000
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: bucketry
    spec:
      serviceName: bucketry
      replicas: 4
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: bucketry
      template:
        metadata:
          labels:
            app: bucketry
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "API: listening on :9000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9000
              resources:
                requests:
                  memory: 512Gi
              readinessProbe:
                tcpSocket:
                  port: 9000
                periodSeconds: 3
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: bucketry-make-user
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      template:
        metadata:
          labels:
            job: bucketry-make-user
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: client
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  i=0
                  until timeout 2 wget -qO /dev/null http://$ENDPOINT/ 2>/dev/null; do
                    i=$((i + 1)); echo "bc: <ERROR> Cannot set up the alias for http://$ENDPOINT: the server gives no answer."
                    [ $i -ge 30 ] && exit 1; sleep 1
                  done
                  echo "The bucket is made"
              env:
                - name: ENDPOINT
                  value: bucketry:9000
          restartPolicy: OnFailure
