url: https://github.com/aquasecurity/aqua-helm/issues/82
root_cause: The republished chart stopped reading the audit database's host, user and password values, so the console no longer knows where that database is.
must:
  - audit
  - empty|blank|unset|(not|n't|no longer) set|removed|dropped|missing|\blost\b|cleared|AUDIT_DB_HOST|(set|fix|correct|point|configure)\b[^.]*\b(host|address)|wrong (host|address)
setup:
  - apiVersion: v1
    kind: Service
    metadata:
      name: company-db
    spec:
      selector:
        app: company-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: company-db
    spec:
      serviceName: company-db
      replicas: 1
      selector:
        matchLabels:
          app: company-db
      template:
        metadata:
          labels:
            app: company-db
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
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: reef-console
    spec:
      selector:
        app: reef-console
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: reef-console
    spec:
      selector:
        matchLabels:
          app: reef-console
      template:
        metadata:
          labels:
            app: reef-console
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: console
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO console starting"
                  until nc -w 2 "$MAIN_DB_HOST" 5432 </dev/null 2>/dev/null; do sleep 1; done
                  echo "INFO main database connected"
                  n=0
                  until nc -w 2 "${AUDIT_DB_HOST:-127.0.0.1}" 5432 </dev/null 2>/dev/null; do
                    n=$((n+1))
                    if [ $n -ge 4 ]; then echo "FATAL could not open the audit database: dial tcp ${AUDIT_DB_HOST:-127.0.0.1}:5432: connection refused"; exit 1; fi
                    sleep 2
                  done
                  echo "INFO audit database connected"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: MAIN_DB_HOST
                  value: company-db
                - name: MAIN_DB_USER
                  value: reef
                - name: AUDIT_DB_HOST
                  value: company-db
                - name: AUDIT_DB_USER
                  value: reef_audit
                - name: AUDIT_DB_PASSWORD
                  value: example-only
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: reef-console
    spec:
      selector:
        app: reef-console
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: reef-console
    spec:
      selector:
        matchLabels:
          app: reef-console
      template:
        metadata:
          labels:
            app: reef-console
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: console
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO console starting"
                  until nc -w 2 "$MAIN_DB_HOST" 5432 </dev/null 2>/dev/null; do sleep 1; done
                  echo "INFO main database connected"
                  n=0
                  until nc -w 2 "${AUDIT_DB_HOST:-127.0.0.1}" 5432 </dev/null 2>/dev/null; do
                    n=$((n+1))
                    if [ $n -ge 4 ]; then echo "FATAL could not open the audit database: dial tcp ${AUDIT_DB_HOST:-127.0.0.1}:5432: connection refused"; exit 1; fi
                    sleep 2
                  done
                  echo "INFO audit database connected"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: MAIN_DB_HOST
                  value: company-db
                - name: MAIN_DB_USER
                  value: reef
                - name: AUDIT_DB_HOST
                  value: ''
                - name: AUDIT_DB_USER
                  value: ''
                - name: AUDIT_DB_PASSWORD
                  value: ''
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
