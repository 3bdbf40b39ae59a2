url: https://github.com/helm/charts/pull/9047
root_cause: The proxy cannot become ready until the migrations have run, and the migration Job is a post-install hook that runs only once the proxy is ready; the first migration had to be an ordinary Job.
must:
  - post-install
  - wicket-migrations
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: wicket-db
    spec:
      selector:
        app: wicket-db
      ports:
        - name: main
          port: 5432
          targetPort: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: wicket-db
    spec:
      serviceName: wicket-db
      replicas: 1
      selector:
        matchLabels:
          app: wicket-db
      template:
        metadata:
          labels:
            app: wicket-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/db/cgi-bin
                  printf '#!/bin/sh\necho 41 > /tmp/db/schema\necho "Content-Type: text/plain"\necho\necho ok\n' > /tmp/db/cgi-bin/migrate
                  chmod +x /tmp/db/cgi-bin/migrate
                  echo "LOG:  the database now takes connections"
                  exec httpd -f -p 5432 -h /tmp/db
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
      name: wicket
    spec:
      selector:
        app: wicket
      ports:
        - name: main
          port: 8000
          targetPort: 8000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: wicket
    spec:
      selector:
        matchLabels:
          app: wicket
      template:
        metadata:
          labels:
            app: wicket
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until timeout 3 wget -q -O /dev/null "http://$PG_HOST:5432/schema" 2>/dev/null; do
                    if nc -w 2 "$PG_HOST" 5432 </dev/null 2>/dev/null; then echo "Error: the database has no schema yet, its migrations have not been run"; else echo "Error: no connection to the database"; fi
                    echo "trying the database again"; sleep 2
                  done
              env:
                - name: PG_HOST
                  value: wicket-db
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
      name: wicket-migrations
      annotations:
        helm.sh/hook: post-install
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            job: wicket-migrations
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: migrations
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  timeout 5 wget -q -O /dev/null "http://$PG_HOST:5432/cgi-bin/migrate" && echo "41 migrations ran"
              env:
                - name: PG_HOST
                  value: wicket-db
