url: https://github.com/dagster-io/dagster/pull/18787
root_cause: The namespace quota demands requests and limits, and the init container of the daemon has none; they had to be set on it.
must:
  - quota
  - await-db
setup:
  - apiVersion: v1
    kind: ResourceQuota
    metadata:
      name: team-compute
    spec:
      hard:
        requests.cpu: '2'
        requests.memory: 2Gi
        limits.cpu: '4'
        limits.memory: 4Gi
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: tasker-db
    spec:
      selector:
        app: tasker-db
      ports:
        - name: tcp-5432
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tasker-db
    spec:
      serviceName: tasker-db
      selector:
        matchLabels:
          app: tasker-db
      template:
        metadata:
          labels:
            app: tasker-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG:  the database now accepts connections on port 5432"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
              resources:
                requests:
                  cpu: 5m
                  memory: 8Mi
                limits:
                  cpu: 100m
                  memory: 32Mi
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tasker-daemon
    spec:
      selector:
        matchLabels:
          app: tasker-daemon
      template:
        metadata:
          labels:
            app: tasker-daemon
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: await-db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 tasker-db 5432 </dev/null; do echo "the database is not ready yet"; sleep 2; done
          containers:
            - name: daemon
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "daemon started"
                  while true; do sleep 5; done
              resources:
                requests:
                  cpu: 5m
                  memory: 8Mi
                limits:
                  cpu: 100m
                  memory: 32Mi
