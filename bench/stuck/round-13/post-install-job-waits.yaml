url: https://github.com/appuio/charts/pull/187
root_cause: The chart is installed with zero replicas, but its post-install job still runs and waits for a server pod that will never exist.
must:
  - \b(0|zero|no) replicas?|replica\w*\W+(\w+\W+){0,4}(0|zero)\b|scaled? (down )?to (0|zero)\b
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: graphhound
    spec:
      selector:
        app: graphhound
      ports:
        - name: main
          port: 5820
          targetPort: 5820
  - apiVersion: v1
    kind: Secret
    metadata:
      name: graphhound
    stringData:
      adminpw: gh-7c1e94b0a35d4f68b2e7d90c41aa5f36-quillon
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: graphhound
    spec:
      replicas: 0
      serviceName: graphhound
      selector:
        matchLabels:
          app: graphhound
      template:
        metadata:
          labels:
            app: graphhound
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: graphhound
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Graphhound server is accepting requests on 5820"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5820 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5820
              readinessProbe:
                tcpSocket:
                  port: 5820
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: graphhound-postinstall
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: graphhound-postinstall
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: postinstall
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until timeout 3 wget -q -O /dev/null "$SERVER_URL/healthz" 2>/dev/null; do echo "Graphhound is not answering yet, trying again"; sleep 3; done
                  echo "admin password changed; users and databases created"
              env:
                - name: SERVER_URL
                  value: http://graphhound:5820
                - name: ADMIN_PW
                  valueFrom:
                    secretKeyRef:
                      name: graphhound
                      key: adminpw
