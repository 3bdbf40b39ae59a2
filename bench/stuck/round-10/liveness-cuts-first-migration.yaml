url: https://github.com/langfuse/langfuse-k8s/issues/272
root_cause: The web container migrates at start, and its liveness probe kills it partway, which leaves a failed migration that blocks each later start; the migration needed time outside the probe.
must:
  - liveness
  - too (early|soon|short|little)|initialDelay|startup ?probe|failureThreshold|more time|longer|still (starting|loading|migrating)|before it (has |had |could |can |is )?(finish|start|listen|open|read)|init container|during.{0,30}migrat
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: tracebook-db
    spec:
      selector:
        app: tracebook-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tracebook-db
    spec:
      serviceName: tracebook-db
      selector:
        matchLabels:
          app: tracebook-db
      template:
        metadata:
          labels:
            app: tracebook-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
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
      name: tracebook-web
    spec:
      selector:
        app: tracebook-web
      ports:
        - name: main
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tracebook-web
    spec:
      selector:
        matchLabels:
          app: tracebook-web
      template:
        metadata:
          labels:
            app: tracebook-web
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 tracebook-db 5432 </dev/null; do echo "tracebook-db does not answer yet"; sleep 1; done
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -q -O /dev/null "http://$DB_ADDR/$1" 2>/dev/null; }
                  echo "Schema read from db/schema.def; 340 migrations are on disk"
                  if q rows/unfinished; then
                    echo "Error M309: the database records a migration that failed, so no new one is applied."
                    echo "Migration 0041_add_indexes began and did not end."
                    echo "Could not migrate. Most often the database is out of reach. Stopping."
                    exit 1
                  fi
                  q cgi-bin/put?unfinished
                  for i in $(seq 36 50); do echo "Applying migration 00$i"; sleep 2; done
                  q cgi-bin/drop?unfinished
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              env:
                - name: DB_ADDR
                  value: tracebook-db:5432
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
