url: https://github.com/bitnami/bitnami-docker-mariadb/issues/148
root_cause: The upgrade generated a new root password while the persisted data keeps the old one, so setup stops; the password had to be fixed across upgrades.
must:
  - password|secret
  - volume|persist|claim|PVC|earlier|previous|changed|regenerat|\bold\b
first:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: otterdb
    stringData:
      root-password: example-Hd82mw
  - apiVersion: v1
    kind: Service
    metadata:
      name: otterdb
    spec:
      selector:
        app: otterdb
      ports:
        - name: main
          port: 3306
          targetPort: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: otterdb
    spec:
      serviceName: otterdb
      replicas: 1
      selector:
        matchLabels:
          app: otterdb
      template:
        metadata:
          labels:
            app: otterdb
          annotations:
            checksum/secret: 41a7d0
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  say() { echo "otterdb $(date +%T) INFO  ==> $1"; }
                  say "setting up"
                  say "checking the DB_* settings"
                  if [ -f /data/auth ]; then say "found data from an earlier start"; else say "creating the system tables"; printf %s "$DB_ROOT_PASSWORD" | sha256sum > /data/auth; fi
                  say "starting the server in the background"
                  say "running the table upgrade check"
                  sleep 1
                  if ! [ "$(printf %s "$DB_ROOT_PASSWORD" | sha256sum)" = "$(cat /data/auth)" ]; then say "stopping the server"; exit 1; fi
                  say "setup is done"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3306 -h /tmp/www
              env:
                - name: DB_ROOT_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: otterdb
                      key: root-password
              ports:
                - name: main
                  containerPort: 3306
              readinessProbe:
                tcpSocket:
                  port: 3306
                periodSeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /data
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes:
              - ReadWriteOnce
            resources:
              requests:
                storage: 10Mi
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: otterdb
    stringData:
      root-password: example-Zk41pq
  - apiVersion: v1
    kind: Service
    metadata:
      name: otterdb
    spec:
      selector:
        app: otterdb
      ports:
        - name: main
          port: 3306
          targetPort: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: otterdb
    spec:
      serviceName: otterdb
      replicas: 1
      selector:
        matchLabels:
          app: otterdb
      template:
        metadata:
          labels:
            app: otterdb
          annotations:
            checksum/secret: 9be1c4
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: database
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  say() { echo "otterdb $(date +%T) INFO  ==> $1"; }
                  say "setting up"
                  say "checking the DB_* settings"
                  if [ -f /data/auth ]; then say "found data from an earlier start"; else say "creating the system tables"; printf %s "$DB_ROOT_PASSWORD" | sha256sum > /data/auth; fi
                  say "starting the server in the background"
                  say "running the table upgrade check"
                  sleep 1
                  if ! [ "$(printf %s "$DB_ROOT_PASSWORD" | sha256sum)" = "$(cat /data/auth)" ]; then say "stopping the server"; exit 1; fi
                  say "setup is done"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3306 -h /tmp/www
              env:
                - name: DB_ROOT_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: otterdb
                      key: root-password
              ports:
                - name: main
                  containerPort: 3306
              readinessProbe:
                tcpSocket:
                  port: 3306
                periodSeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /data
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes:
              - ReadWriteOnce
            resources:
              requests:
                storage: 10Mi
