url: https://github.com/langfuse/langfuse-k8s/issues/190
root_cause: The health probe killed the web container during its first, slow migration of the column store and left the schema dirty; the half-made tables had to be dropped.
must:
  - dirty
  - liveness|killed|interrupt
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: spanlog-db
    spec:
      selector:
        app: spanlog-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: spanlog-db
    spec:
      serviceName: spanlog-db
      selector:
        matchLabels:
          app: spanlog-db
      template:
        metadata:
          labels:
            app: spanlog-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG: ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: spanlog-columns
    spec:
      selector:
        app: spanlog-columns
      ports:
        - name: main
          port: 8123
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: spanlog-columns
    spec:
      serviceName: spanlog-columns
      selector:
        matchLabels:
          app: spanlog-columns
      template:
        metadata:
          labels:
            app: spanlog-columns
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: columns
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www/cgi-bin /tmp/www/rows
                  cat > /tmp/www/cgi-bin/put <<'CGI'
                  #!/bin/sh
                  echo 1 > "/tmp/www/rows/$QUERY_STRING"
                  printf 'Content-Type: text/plain\r\n\r\nok\n'
                  CGI
                  sed 's/echo 1 >/rm -f/' /tmp/www/cgi-bin/put > /tmp/www/cgi-bin/drop
                  chmod +x /tmp/www/cgi-bin/*
                  echo "<Information> ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8123 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8123
              readinessProbe:
                tcpSocket:
                  port: 8123
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: spanlog-web
    spec:
      selector:
        app: spanlog-web
      ports:
        - name: main
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: spanlog-web
    spec:
      selector:
        matchLabels:
          app: spanlog-web
      template:
        metadata:
          labels:
            app: spanlog-web
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 spanlog-columns 8123 </dev/null; do echo "spanlog-columns does not answer yet"; sleep 1; done
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -q -O /dev/null "http://$COLUMNS_ADDR/$1" 2>/dev/null; }
                  echo "Relational store: 298 migrations on disk, none to apply"
                  if q rows/dirty; then
                    echo "error: schema version 1 is marked dirty; repair it and set the version by hand"
                    echo "The column store was not migrated. Most often it is out of reach. Stopping."
                    exit 1
                  fi
                  q cgi-bin/put?dirty
                  echo "Migrating the column store"
                  sleep 30
                  q cgi-bin/drop?dirty
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              env:
                - name: COLUMNS_ADDR
                  value: spanlog-columns:8123
                - name: DB_ADDR
                  value: spanlog-db:5432
              ports:
                - name: main
                  containerPort: 3000
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 3000
                periodSeconds: 2
              livenessProbe:
                httpGet:
                  path: /healthz
                  port: 3000
                periodSeconds: 2
                initialDelaySeconds: 4
                failureThreshold: 3
