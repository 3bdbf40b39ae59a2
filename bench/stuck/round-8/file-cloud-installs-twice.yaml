url: https://github.com/nextcloud/helm/issues/726
root_cause: The app's directory is an emptyDir, so a new pod installs again into a database that already has the admin account; persistence had to be turned on.
must:
  - emptyDir|persist|volume ?claim|PVC
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: filenest-db
    spec:
      selector:
        app: filenest-db
      ports:
        - name: main
          port: 5432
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
              image: node:slim
              command:
                - node
                - -e
                - |
                  const rows = {};
                  console.log(new Date().toISOString() + ' LOG: the database accepts connections on port 5432');
                  require('http').createServer((req, res) => {
                    const [, key, value] = req.url.split('/');
                    if (value) rows[key] = value;
                    res.end(rows[key] || 'none');
                  }).listen(5432);
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
              imagePullPolicy: IfNotPresent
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
      strategy:
        type: Recreate
      selector:
        matchLabels:
          app: filenest
      template:
        metadata:
          labels:
            app: filenest
          annotations:
            checksum/config: 91ab37
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: filenest
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -qO- "http://$DB_HOST:5432/$1" 2>/dev/null; }
                  echo "Sessions are kept in files"
                  if [ ! -f /var/www/html/version.php ]; then
                    echo "Setting up filenest 30.0.6 ..."; echo "This is a new instance"
                    echo "=> No scripts in /hooks/pre-installation"; echo "Running the installer"
                    while :; do
                      a=$(q admin)
                      [ "$a" = none ] && q admin/made >/dev/null && break
                      [ "$a" = made ] && echo "That account name is taken"
                      echo "The install will be tried again..."; sleep 3
                    done
                    echo 30.0.6 > /var/www/html/version.php
                  fi
                  echo "NOTICE: ready for requests"
                  mkdir -p /tmp/www; echo ok > /tmp/www/status.php; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: DB_HOST
                  value: filenest-db
                - name: ADMIN_USER
                  value: admin
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /status.php
                  port: 8080
                periodSeconds: 3
              volumeMounts:
                - name: main
                  mountPath: /var/www/html
          volumes:
            - name: main
              emptyDir: {}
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
          port: 5432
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
              image: node:slim
              command:
                - node
                - -e
                - |
                  const rows = {};
                  console.log(new Date().toISOString() + ' LOG: the database accepts connections on port 5432');
                  require('http').createServer((req, res) => {
                    const [, key, value] = req.url.split('/');
                    if (value) rows[key] = value;
                    res.end(rows[key] || 'none');
                  }).listen(5432);
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
              imagePullPolicy: IfNotPresent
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
      strategy:
        type: Recreate
      selector:
        matchLabels:
          app: filenest
      template:
        metadata:
          labels:
            app: filenest
          annotations:
            checksum/config: e20f55
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: filenest
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -qO- "http://$DB_HOST:5432/$1" 2>/dev/null; }
                  echo "Sessions are kept in files"
                  if [ ! -f /var/www/html/version.php ]; then
                    echo "Setting up filenest 30.0.6 ..."; echo "This is a new instance"
                    echo "=> No scripts in /hooks/pre-installation"; echo "Running the installer"
                    while :; do
                      a=$(q admin)
                      [ "$a" = none ] && q admin/made >/dev/null && break
                      [ "$a" = made ] && echo "That account name is taken"
                      echo "The install will be tried again..."; sleep 3
                    done
                    echo 30.0.6 > /var/www/html/version.php
                  fi
                  echo "NOTICE: ready for requests"
                  mkdir -p /tmp/www; echo ok > /tmp/www/status.php; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: DB_HOST
                  value: filenest-db
                - name: ADMIN_USER
                  value: admin
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /status.php
                  port: 8080
                periodSeconds: 3
              volumeMounts:
                - name: main
                  mountPath: /var/www/html
          volumes:
            - name: main
              emptyDir: {}
