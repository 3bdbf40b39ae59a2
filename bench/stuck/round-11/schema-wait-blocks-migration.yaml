url: https://github.com/apache/airflow/issues/11979
root_cause: Init containers poll the database for migrations, but the Job that applies them is a post-install hook that does not start until those pods are ready.
must:
  - post-?\s?(install|upgrade)|\bhook
  - dead-?lock|circular|cycle|each other|chicken|only (\w+ ){0,4}(after|once|when)|(not|n't|never) (\w+ ){0,4}(until|before)|(after|once|until) [^.]*\bready|pre-?install|(without|drop|remove|omit)[^.]*(--wait|hook)|(regular|ordinary|normal|plain) (job|resource|object)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: dagrun-db
    spec:
      selector:
        app: dagrun-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: dagrun-db
    spec:
      serviceName: dagrun-db
      replicas: 1
      selector:
        matchLabels:
          app: dagrun-db
      template:
        metadata:
          labels:
            app: dagrun-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www/cgi-bin
                  printf '#!/bin/sh\necho 1 > /tmp/www/schema\necho\n' > /tmp/www/cgi-bin/apply; chmod +x /tmp/www/cgi-bin/apply
                  echo "LOG: ready for connections"
                  exec httpd -f -p 5432 -h /tmp/www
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
      name: dagrun-web
    spec:
      selector:
        app: dagrun-web
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: dagrun-web
    spec:
      selector:
        matchLabels:
          app: dagrun-web
      template:
        metadata:
          labels:
            app: dagrun-web
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-schema
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  i=0
                  until wget -q -T 2 -O /dev/null "http://$DB_HOST:5432/schema" 2>/dev/null; do
                    i=$((i+1))
                    if [ $i -gt 60 ]; then echo "TimeoutError: schema changes remain outstanding after 60 seconds" >&2; exit 1; fi
                    echo "INFO - schema is not current yet, waited $i s"
                    sleep 1
                  done
              env:
                - name: DB_HOST
                  value: dagrun-db
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "web: serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: dagrun-scheduler
    spec:
      selector:
        matchLabels:
          app: dagrun-scheduler
      template:
        metadata:
          labels:
            app: dagrun-scheduler
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-schema
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  i=0
                  until wget -q -T 2 -O /dev/null "http://$DB_HOST:5432/schema" 2>/dev/null; do
                    i=$((i+1))
                    if [ $i -gt 60 ]; then echo "TimeoutError: schema changes remain outstanding after 60 seconds" >&2; exit 1; fi
                    echo "INFO - schema is not current yet, waited $i s"
                    sleep 1
                  done
              env:
                - name: DB_HOST
                  value: dagrun-db
          containers:
            - name: scheduler
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "scheduler: started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8793 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8793
              readinessProbe:
                tcpSocket:
                  port: 8793
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: dagrun-upgrade-db
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      template:
        metadata:
          labels:
            app: dagrun-upgrade-db
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: upgrade-db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  wget -q -O /dev/null "http://$DB_HOST:5432/cgi-bin/apply"
                  echo "schema upgraded"
              env:
                - name: DB_HOST
                  value: dagrun-db
