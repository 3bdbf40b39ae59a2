url: https://github.com/helm/charts/issues/14090
root_cause: The liveness probe starts while the first setup still waits for the database and makes tables, and restarts the container midway; the probe had to start later.
must:
  - liveness
  - initialDelaySeconds|failureThreshold|startup ?probe|too (early|soon|short)|more time|longer|still (starting|loading|installing)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: filenest-db
    spec:
      selector:
        app: filenest-db
      ports:
        - name: main
          port: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: filenest-db
    spec:
      serviceName: filenest-db
      selector:
        matchLabels:
          app: filenest-db
      template:
        metadata:
          labels:
            app: filenest-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO Preparing the system tables"; sleep 8; echo "INFO Ready for connections on port 3306"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3306 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3306
              readinessProbe:
                tcpSocket:
                  port: 3306
                periodSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: filenest
    spec:
      selector:
        app: filenest
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: filenest
    spec:
      selector:
        matchLabels:
          app: filenest
      template:
        metadata:
          labels:
            app: filenest
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: filenest
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Setting up filenest 15.0.2 ..."; sleep 3
                  echo "The program files are copied"; echo "This is a new instance, with a SQL database"
                  until nc -w 2 "$DB_HOST" 3306 </dev/null 2>/dev/null; do echo "The install will be tried again..."; sleep 2; done
                  echo "Running the installer"; sleep 25
                  echo "Filenest is installed"
                  mkdir -p /tmp/www; echo ok > /tmp/www/status.php; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: DB_HOST
                  value: filenest-db
              ports:
                - name: main
                  containerPort: 8080
              livenessProbe:
                httpGet:
                  path: /status.php
                  port: 8080
                periodSeconds: 3
                initialDelaySeconds: 8
              readinessProbe:
                httpGet:
                  path: /status.php
                  port: 8080
                periodSeconds: 3
