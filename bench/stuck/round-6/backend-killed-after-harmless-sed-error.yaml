url: https://github.com/tryretool/retool-helm/issues/200
root_cause: The backend had too little memory and was killed while starting, after an unrelated error line; its memory had to be raised.
must:
  - memory|OOM
  - limit|raise|increase
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: toolsmith-db
    spec:
      selector:
        app: toolsmith-db
      ports:
        - name: tcp-5432
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: toolsmith-db
    spec:
      serviceName: toolsmith-db
      selector:
        matchLabels:
          app: toolsmith-db
      template:
        metadata:
          labels:
            app: toolsmith-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG:  the database now accepts connections on port 5432"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: toolsmith
    spec:
      selector:
        app: toolsmith
      ports:
        - name: tcp-3000
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: toolsmith
    spec:
      selector:
        matchLabels:
          app: toolsmith
      template:
        metadata:
          labels:
            app: toolsmith
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: backend
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  sed -i s/x/y/ ./dist/embed/*.js
                  echo "toolsmith-db:5432 answered after 0 seconds"
                  echo "Starting the main backend"
                  dd if=/dev/zero of=/dev/null bs=160M count=2 2>/dev/null || exit $?
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3000 -h /tmp/www
              resources:
                requests:
                  memory: 16Mi
                limits:
                  memory: 48Mi
              readinessProbe:
                httpGet:
                  path: /
                  port: 3000
                periodSeconds: 3
