url: https://github.com/bitnami/charts/issues/7405
root_cause: The rolling update starts the new database pod while the old one still holds the lock on their shared volume; the Recreate strategy avoids it.
must:
  - \block|same (volume|claim|pvc|data)|shar(e|ed|es|ing)\b
  - \bold(er)?\b|previous|earlier|existing pod|Recreate|maxSurge|rolling ?update|StatefulSet
first:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: ledgerdb
    spec:
      accessModes:
        - ReadWriteOnce
      storageClassName: standard
      resources:
        requests:
          storage: 10Mi
  - apiVersion: v1
    kind: Service
    metadata:
      name: ledgerdb
    spec:
      selector:
        app: ledgerdb
      ports:
        - name: main
          port: 27017
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledgerdb
    spec:
      strategy:
        type: RollingUpdate
      selector:
        matchLabels:
          app: ledgerdb
      template:
        metadata:
          labels:
            app: ledgerdb
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: data
              persistentVolumeClaim:
                claimName: ledgerdb
          containers:
            - name: ledgerdb
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "I CONTROL ledgerdb $VERSION starting, data in /data/db"
                  echo "W STORAGE the XFS file system is advised for this engine"
                  exec 9>>/data/db/ledgerdb.lock
                  if ! flock -n 9; then
                    echo "E STORAGE DataPathInUse: could not lock /data/db/ledgerdb.lock (resource temporarily unavailable); some other ledgerdb is running on /data/db"
                    echo "I CONTROL shutting down with code 100"; exit 100
                  fi
                  echo "I NETWORK ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 27017 -h /tmp/www
                - ledgerdb
              env:
                - name: VERSION
                  value: 4.4.8
              ports:
                - name: main
                  containerPort: 27017
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 27017
                periodSeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /data/db
objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: ledgerdb
    spec:
      accessModes:
        - ReadWriteOnce
      storageClassName: standard
      resources:
        requests:
          storage: 10Mi
  - apiVersion: v1
    kind: Service
    metadata:
      name: ledgerdb
    spec:
      selector:
        app: ledgerdb
      ports:
        - name: main
          port: 27017
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledgerdb
    spec:
      strategy:
        type: RollingUpdate
      selector:
        matchLabels:
          app: ledgerdb
      template:
        metadata:
          labels:
            app: ledgerdb
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: data
              persistentVolumeClaim:
                claimName: ledgerdb
          containers:
            - name: ledgerdb
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "I CONTROL ledgerdb $VERSION starting, data in /data/db"
                  echo "W STORAGE the XFS file system is advised for this engine"
                  exec 9>>/data/db/ledgerdb.lock
                  if ! flock -n 9; then
                    echo "E STORAGE DataPathInUse: could not lock /data/db/ledgerdb.lock (resource temporarily unavailable); some other ledgerdb is running on /data/db"
                    echo "I CONTROL shutting down with code 100"; exit 100
                  fi
                  echo "I NETWORK ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 27017 -h /tmp/www
                - ledgerdb
              env:
                - name: VERSION
                  value: 4.4.9
              ports:
                - name: main
                  containerPort: 27017
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 27017
                periodSeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /data/db
