url: https://github.com/bitnami/charts/issues/3028
root_cause: The chart was upgraded without the original password, so the Secret no longer matches the password stored on the volume; the original had to be given, or the stored one reset.
must:
  - password|credential
  - volume|persist|claim|PVC|earlier|previous|changed|regenerat|\bold\b
first:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: journal-db
    stringData:
      root-password: example-Nc30ys
  - apiVersion: v1
    kind: Service
    metadata:
      name: journal-db
    spec:
      selector:
        app: journal-db
      ports:
        - name: main
          port: 3306
          targetPort: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: journal-db
    spec:
      serviceName: journal-db
      replicas: 1
      selector:
        matchLabels:
          app: journal-db
      template:
        metadata:
          labels:
            app: journal-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  say() { echo "walrusdb $(date +%T) INFO  ==> $1"; }
                  say "setting up"
                  say "checking the DB_* settings"
                  if [ -f /data/auth ]; then say "found data from an earlier start"; else say "creating the system tables"; printf %s "$DB_ROOT_PASSWORD" | sha256sum > /data/auth; fi
                  echo "$(date '+%F %T') 0 [Note] the buffer pool is loaded"
                  echo "$(date '+%F %T') 0 [Note] ready for connections, port 3306"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3306 -h /tmp/www
              env:
                - name: DB_ROOT_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: journal-db
                      key: root-password
                - name: APP_VERSION
                  value: 5.4.1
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
                failureThreshold: 6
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
      name: journal
    spec:
      selector:
        app: journal
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: journal
    spec:
      selector:
        matchLabels:
          app: journal
      template:
        metadata:
          labels:
            app: journal
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "journal $APP_VERSION: preparing the site"
                  until nc -w 2 journal-db 3306 </dev/null 2>/dev/null; do echo "journal: the database at journal-db:3306 is not answering"; sleep 2; done
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: APP_VERSION
                  value: 5.4.1
                - name: DB_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: journal-db
                      key: root-password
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
      name: journal-db
    stringData:
      root-password: example-Vr56ja
  - apiVersion: v1
    kind: Service
    metadata:
      name: journal-db
    spec:
      selector:
        app: journal-db
      ports:
        - name: main
          port: 3306
          targetPort: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: journal-db
    spec:
      serviceName: journal-db
      replicas: 1
      selector:
        matchLabels:
          app: journal-db
      template:
        metadata:
          labels:
            app: journal-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  say() { echo "walrusdb $(date +%T) INFO  ==> $1"; }
                  say "setting up"
                  say "checking the DB_* settings"
                  if [ -f /data/auth ]; then say "found data from an earlier start"; else say "creating the system tables"; printf %s "$DB_ROOT_PASSWORD" | sha256sum > /data/auth; fi
                  echo "$(date '+%F %T') 0 [Note] the buffer pool is loaded"
                  echo "$(date '+%F %T') 0 [Note] ready for connections, port 3306"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3306 -h /tmp/www
              env:
                - name: DB_ROOT_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: journal-db
                      key: root-password
                - name: APP_VERSION
                  value: 5.4.2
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
                failureThreshold: 6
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
      name: journal
    spec:
      selector:
        app: journal
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: journal
    spec:
      selector:
        matchLabels:
          app: journal
      template:
        metadata:
          labels:
            app: journal
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "journal $APP_VERSION: preparing the site"
                  until nc -w 2 journal-db 3306 </dev/null 2>/dev/null; do echo "journal: the database at journal-db:3306 is not answering"; sleep 2; done
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: APP_VERSION
                  value: 5.4.2
                - name: DB_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: journal-db
                      key: root-password
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
