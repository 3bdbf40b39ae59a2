url: https://github.com/reanahub/reana/issues/879
root_cause: The database mounts a subPath of a hostPath directory that does not exist on the node; the directory had to exist, or real shared storage be configured.
must:
  - /var/labflow
  - not found|missing|does not exist|doesn't exist|no such|absent|not installed
  - host ?path|on the node
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: labflow-db
    spec:
      selector:
        app: labflow-db
      ports:
        - name: main
          port: 5432
          targetPort: 5432
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: labflow-db
    spec:
      selector:
        matchLabels:
          app: labflow-db
      template:
        metadata:
          labels:
            app: labflow-db
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: infrastructure
              hostPath:
                path: /var/labflow
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG:  the database now takes connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 2
              volumeMounts:
                - name: infrastructure
                  mountPath: /var/lib/db/data
                  subPath: db
  - apiVersion: v1
    kind: Service
    metadata:
      name: labflow-server
    spec:
      selector:
        app: labflow-server
      ports:
        - name: main
          port: 5000
          targetPort: 5000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: labflow-server
    spec:
      selector:
        matchLabels:
          app: labflow-server
      template:
        metadata:
          labels:
            app: labflow-server
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 labflow-db 5432 </dev/null; do echo "the database is not answering yet"; sleep 2; done
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 5000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5000
              readinessProbe:
                tcpSocket:
                  port: 5000
                periodSeconds: 2
