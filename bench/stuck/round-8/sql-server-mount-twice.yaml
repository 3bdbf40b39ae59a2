url: https://github.com/trueforge-org/truecharts/issues/1364
root_cause: Two volumes are mounted at the same path in the database's container, so its pod is invalid; the chart version without the second mount had to be used.
must:
  - /var/lib/sealdb|mountPath
  - unique|twice|duplicate|same path
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: sealdb
    spec:
      selector:
        app: sealdb
      ports:
        - name: main
          port: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: sealdb
    spec:
      serviceName: sealdb
      selector:
        matchLabels:
          app: sealdb
      template:
        metadata:
          labels:
            app: sealdb
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: sealdb
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[Note] ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3306 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3306
              volumeMounts:
                - name: shared
                  mountPath: /shared
                - name: data
                  mountPath: /var/lib/sealdb
                - name: logs
                  mountPath: /var/logs
                - name: db
                  mountPath: /var/lib/sealdb
              readinessProbe:
                tcpSocket:
                  port: 3306
                periodSeconds: 3
          volumes:
            - name: shared
              emptyDir: {}
            - name: data
              emptyDir: {}
            - name: logs
              emptyDir: {}
            - name: db
              emptyDir: {}
