url: https://github.com/goauthentik/helm/issues/17
root_cause: The server is pointed at the bundled cache, which is off by default and so was never installed; it had to be enabled.
must:
  - signon-cache-master
  - not found|missing|does not exist|doesn't exist|no such|absent|not (been )?(installed|created|served)|no Service
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: signon-db
    spec:
      selector:
        app: signon-db
      ports:
        - name: tcp-5432
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: signon-db
    spec:
      serviceName: signon-db
      selector:
        matchLabels:
          app: signon-db
      template:
        metadata:
          labels:
            app: signon-db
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
      name: signon-server
    spec:
      selector:
        app: signon-server
      ports:
        - name: tcp-9000
          port: 9000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: signon-server
    spec:
      selector:
        matchLabels:
          app: signon-server
      template:
        metadata:
          labels:
            app: signon-server
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  j() { printf '{"event": "%s", "level": "%s", "logger": "signon.boot"}\n' "$1" "$2"; }
                  j "Configuration loaded" debug
                  until nc -w 2 "$SIGNON_DB__HOST" 5432 </dev/null 2>/dev/null; do j "No database connection yet, trying again" info; sleep 2; done
                  j "Database connection is up" info
                  until nc -w 2 "$SIGNON_CACHE__HOST" 6379 </dev/null 2>/dev/null; do j "No cache connection yet, trying again (error reaching $SIGNON_CACHE__HOST:6379)" info; sleep 2; done
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9000 -h /tmp/www
              env:
                - name: SIGNON_DB__HOST
                  value: signon-db
                - name: SIGNON_CACHE__HOST
                  value: signon-cache-master
              readinessProbe:
                httpGet:
                  path: /
                  port: 9000
                periodSeconds: 3
