url: https://github.com/bitnami/charts/issues/6394
root_cause: Repeating the install regenerated the database subchart's credentials while its volume kept the first ones, so its probes are denied; the original password had to be passed again.
must:
  - password|credential
  - volume|persist|claim|PVC|earlier|previous|changed|regenerat|\bold\b
first:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: tally-db
    stringData:
      root-password: example-Lb19xe
  - apiVersion: v1
    kind: Service
    metadata:
      name: tally-db-primary
    spec:
      selector:
        app: tally-db-primary
      ports:
        - name: main
          port: 3306
          targetPort: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tally-db-primary
    spec:
      serviceName: tally-db-primary
      replicas: 1
      selector:
        matchLabels:
          app: tally-db-primary
      template:
        metadata:
          labels:
            app: tally-db-primary
          annotations:
            checksum/secret: 5d3e88
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  say() { echo "sealdb $(date +%T) INFO  ==> $1"; }
                  say "setting up"
                  say "checking the DB_* settings"
                  if [ -f /data/auth ]; then say "found data from an earlier start"; else say "creating the system tables"; printf %s "$DB_ROOT_PASSWORD" | sha256sum > /data/auth; fi
                  echo "$(date '+%F %T') 0 [Warning] 'proxies' entry ignored, name resolution is off"
                  echo "$(date '+%F %T') 0 [Note] ready for connections, port 3306"
                  (while sleep 2; do [ "$(printf %s "$DB_ROOT_PASSWORD" | sha256sum)" = "$(cat /data/auth)" ] || echo "$(date '+%F %T') 9 [Warning] access denied for user 'root'@'localhost' (password given)"; done) &
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3306 -h /tmp/www
              env:
                - name: DB_ROOT_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: tally-db
                      key: root-password
              ports:
                - name: main
                  containerPort: 3306
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - '[ "$(printf %s "$DB_ROOT_PASSWORD" | sha256sum)" = "$(cat /data/auth)" ] || { echo "dbadmin: could not log in at localhost: access denied for user ''root'' (password given)"; exit 1; }'
                periodSeconds: 2
                initialDelaySeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /data
              livenessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - '[ "$(printf %s "$DB_ROOT_PASSWORD" | sha256sum)" = "$(cat /data/auth)" ] || { echo "dbadmin: could not log in at localhost: access denied for user ''root'' (password given)"; exit 1; }'
                periodSeconds: 2
                initialDelaySeconds: 2
                failureThreshold: 5
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes:
              - ReadWriteOnce
            resources:
              requests:
                storage: 10Mi
  - apiVersion: v1
    kind: Service
    metadata:
      name: tally
    spec:
      selector:
        app: tally
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tally
    spec:
      selector:
        matchLabels:
          app: tally
      template:
        metadata:
          labels:
            app: tally
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "analytics site is serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: tally-db
    stringData:
      root-password: example-Tq73nc
  - apiVersion: v1
    kind: Service
    metadata:
      name: tally-db-primary
    spec:
      selector:
        app: tally-db-primary
      ports:
        - name: main
          port: 3306
          targetPort: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tally-db-primary
    spec:
      serviceName: tally-db-primary
      replicas: 1
      selector:
        matchLabels:
          app: tally-db-primary
      template:
        metadata:
          labels:
            app: tally-db-primary
          annotations:
            checksum/secret: c07f52
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  say() { echo "sealdb $(date +%T) INFO  ==> $1"; }
                  say "setting up"
                  say "checking the DB_* settings"
                  if [ -f /data/auth ]; then say "found data from an earlier start"; else say "creating the system tables"; printf %s "$DB_ROOT_PASSWORD" | sha256sum > /data/auth; fi
                  echo "$(date '+%F %T') 0 [Warning] 'proxies' entry ignored, name resolution is off"
                  echo "$(date '+%F %T') 0 [Note] ready for connections, port 3306"
                  (while sleep 2; do [ "$(printf %s "$DB_ROOT_PASSWORD" | sha256sum)" = "$(cat /data/auth)" ] || echo "$(date '+%F %T') 9 [Warning] access denied for user 'root'@'localhost' (password given)"; done) &
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3306 -h /tmp/www
              env:
                - name: DB_ROOT_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: tally-db
                      key: root-password
              ports:
                - name: main
                  containerPort: 3306
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - '[ "$(printf %s "$DB_ROOT_PASSWORD" | sha256sum)" = "$(cat /data/auth)" ] || { echo "dbadmin: could not log in at localhost: access denied for user ''root'' (password given)"; exit 1; }'
                periodSeconds: 2
                initialDelaySeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /data
              livenessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - '[ "$(printf %s "$DB_ROOT_PASSWORD" | sha256sum)" = "$(cat /data/auth)" ] || { echo "dbadmin: could not log in at localhost: access denied for user ''root'' (password given)"; exit 1; }'
                periodSeconds: 2
                initialDelaySeconds: 2
                failureThreshold: 5
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes:
              - ReadWriteOnce
            resources:
              requests:
                storage: 10Mi
  - apiVersion: v1
    kind: Service
    metadata:
      name: tally
    spec:
      selector:
        app: tally
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tally
    spec:
      selector:
        matchLabels:
          app: tally
      template:
        metadata:
          labels:
            app: tally
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "analytics site is serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
