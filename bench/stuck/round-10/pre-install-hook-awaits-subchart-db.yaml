url: https://github.com/zitadel/zitadel/issues/8952
root_cause: A pre-install hook waits for the database of a subchart, which Helm creates only after the hook has ended.
must:
  - hook
  - citadel-db
  - pre-install|only after|before|until the hook
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: citadel-db
    spec:
      selector:
        app: citadel-db
      ports:
        - name: main
          port: 26257
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: citadel-db
    spec:
      serviceName: citadel-db
      selector:
        matchLabels:
          app: citadel-db
      template:
        metadata:
          labels:
            app: citadel-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "node has started; SQL on :26257"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 26257 -h /tmp/www
              ports:
                - name: main
                  containerPort: 26257
              readinessProbe:
                tcpSocket:
                  port: 26257
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: citadel
    spec:
      selector:
        app: citadel
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: citadel
    spec:
      selector:
        matchLabels:
          app: citadel
      template:
        metadata:
          labels:
            app: citadel
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: citadel
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "server is listening on :8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: citadel-init
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      backoffLimit: 5
      template:
        metadata:
          labels:
            job: citadel-init
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: init
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo 'level=info msg="initialization begins"'
                  until nc -w 2 "$DB_HOST" 26257 </dev/null 2>/dev/null; do
                    echo "level=warning msg=\"the database does not answer\" error=\"lookup $DB_HOST: no such host\""
                    sleep 3
                  done
              env:
                - name: DB_HOST
                  value: citadel-db
