url: https://github.com/langfuse/langfuse/issues/4975
root_cause: The web container was killed before its first migrations ended, which left the schema invalid; the data had to be reset and the container given time to finish.
must:
  - dirty|migration
  - liveness|killed|interrupt
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: promptdesk-cache
    spec:
      selector:
        app: promptdesk-cache
      ports:
        - name: main
          port: 6379
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: promptdesk-cache
    spec:
      serviceName: promptdesk-cache
      selector:
        matchLabels:
          app: promptdesk-cache
      template:
        metadata:
          labels:
            app: promptdesk-cache
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: cache
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6379 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6379
              readinessProbe:
                tcpSocket:
                  port: 6379
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: promptdesk-columns
    spec:
      selector:
        app: promptdesk-columns
      ports:
        - name: main
          port: 8123
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: promptdesk-columns
    spec:
      serviceName: promptdesk-columns
      selector:
        matchLabels:
          app: promptdesk-columns
      template:
        metadata:
          labels:
            app: promptdesk-columns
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
      name: promptdesk-worker
    spec:
      selector:
        app: promptdesk-worker
      ports:
        - name: main
          port: 3030
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: promptdesk-worker
    spec:
      selector:
        matchLabels:
          app: promptdesk-worker
      template:
        metadata:
          labels:
            app: promptdesk-worker
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: worker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "worker is listening on :3030"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3030 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3030
              readinessProbe:
                tcpSocket:
                  port: 3030
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: promptdesk-web
    spec:
      selector:
        app: promptdesk-web
      ports:
        - name: main
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: promptdesk-web
    spec:
      selector:
        matchLabels:
          app: promptdesk-web
      template:
        metadata:
          labels:
            app: promptdesk-web
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 promptdesk-columns 8123 </dev/null; do echo "promptdesk-columns does not answer yet"; sleep 1; done
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -q -O /dev/null "http://$COLUMNS_ADDR/$1" 2>/dev/null; }
                  echo "Relational store: 261 migrations on disk, none to apply"
                  if q rows/dirty; then
                    echo "error: schema version 1 is marked dirty; repair it and set the version by hand"
                    echo "The column store was not migrated. Most often it is out of reach. Stopping."
                    exit 1
                  fi
                  q cgi-bin/put?dirty
                  echo "Migrating the column store"
                  sleep 35
                  q cgi-bin/drop?dirty
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              env:
                - name: COLUMNS_ADDR
                  value: promptdesk-columns:8123
                - name: CACHE_ADDR
                  value: promptdesk-cache:6379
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
