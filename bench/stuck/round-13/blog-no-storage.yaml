url: https://github.com/helm/charts/issues/20463
root_cause: The claims get no storage class and there is no matching volume, so they never bind and the pods stay Pending.
must:
  - storage ?class|provisioner|(no|create an?|create|matching|suitable) (\w+ )?(persistent ?volumes?|PVs?)\b
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: inkwell-db
    stringData:
      password: 483bfe4491b1849ffae76a34d2a241b253b289db41550c4a
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: inkwell
    spec:
      accessModes:
        - ReadWriteOnce
      storageClassName: ''
      resources:
        requests:
          storage: 10Mi
  - apiVersion: v1
    kind: Service
    metadata:
      name: inkwell-db
    spec:
      selector:
        app: inkwell-db
      ports:
        - name: main
          port: 3306
          targetPort: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: inkwell-db
    spec:
      serviceName: inkwell-db
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes:
              - ReadWriteOnce
            storageClassName: ''
            resources:
              requests:
                storage: 10Mi
      selector:
        matchLabels:
          app: inkwell-db
      template:
        metadata:
          labels:
            app: inkwell-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[Note] accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3306 -h /tmp/www
              ports:
                - containerPort: 3306
              readinessProbe:
                tcpSocket:
                  port: 3306
                periodSeconds: 2
              env:
                - name: DB_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: inkwell-db
                      key: password
              volumeMounts:
                - name: data
                  mountPath: /data
  - apiVersion: v1
    kind: Service
    metadata:
      name: inkwell
    spec:
      selector:
        app: inkwell
      ports:
        - name: main
          port: 80
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: inkwell
    spec:
      selector:
        matchLabels:
          app: inkwell
      template:
        metadata:
          labels:
            app: inkwell
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: data
              persistentVolumeClaim:
                claimName: inkwell
          containers:
            - name: inkwell
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 inkwell-db 3306 </dev/null; do echo "INFO trying the database"; sleep 2; done
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: DB_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: inkwell-db
                      key: password
              readinessProbe:
                httpGet:
                  path: /
                  port: 8080
                periodSeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /data
