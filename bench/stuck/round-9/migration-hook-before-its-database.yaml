url: https://github.com/helm/charts/pull/7362
root_cause: The migration Job is a pre-install hook but needs the database that the same chart creates only afterwards; it could not be a pre-install hook.
must:
  - pre-install
  - tollgate-db
  - after|before|not yet|later|until
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: tollgate-db
    spec:
      selector:
        app: tollgate-db
      ports:
        - name: main
          port: 5432
          targetPort: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tollgate-db
    spec:
      serviceName: tollgate-db
      replicas: 1
      selector:
        matchLabels:
          app: tollgate-db
      template:
        metadata:
          labels:
            app: tollgate-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "$(date '+%F %T') [1] LOG:  listening on 0.0.0.0, port 5432"
                  echo "$(date '+%F %T') [1] LOG:  the database now takes connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: tollgate
    spec:
      selector:
        app: tollgate
      ports:
        - name: main
          port: 8000
          targetPort: 8000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tollgate
    spec:
      selector:
        matchLabels:
          app: tollgate
      template:
        metadata:
          labels:
            app: tollgate
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[notice] workers started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8000
              readinessProbe:
                tcpSocket:
                  port: 8000
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: tollgate-migrations
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            job: tollgate-migrations
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          containers:
            - name: migrations
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "$(date '+%Y/%m/%d %T') [warn] the open files limit is low, 4096 or more is advised"
                  if ! nc -w 2 "$PG_HOST" 5432 </dev/null 2>/dev/null; then
                    echo "Error: [database] could not read the server version from $PG_HOST:5432: host name not resolved"
                    echo "  add --v for more detail"
                    exit 1
                  fi
                  echo "41 migrations ran"
              env:
                - name: PG_HOST
                  value: tollgate-db
