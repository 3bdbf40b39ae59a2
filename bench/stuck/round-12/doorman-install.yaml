url: https://github.com/CloudPirates-io/helm-charts/issues/898
root_cause: The chart turns HTTPS on by default without supplying a certificate, so the server refuses to start and its startup probe never passes.
must:
  - \b(https|tls|ssl)\b|DM_HTTPS
  - cert|key ?(material|store|pair)|\bkeys?\b|(disabl|turn off|switch off)\w* (https|tls)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: doorman-db
    spec:
      selector:
        app: doorman-db
      ports:
        - name: http
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: doorman-db
    spec:
      selector:
        matchLabels:
          app: doorman-db
      template:
        metadata:
          labels:
            app: doorman-db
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
                - name: http
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 2
      serviceName: doorman-db
  - apiVersion: v1
    kind: Service
    metadata:
      name: doorman
    spec:
      selector:
        app: doorman
      ports:
        - name: http
          port: 8080
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: doorman
    spec:
      selector:
        matchLabels:
          app: doorman
      template:
        metadata:
          labels:
            app: doorman
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: doorman
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Settings have changed; rebuilding the server image."
                  echo "Applying the configuration and any custom providers. This takes a moment."
                  sleep 3
                  echo "WARN  [doorman.features] (main) A deprecated feature is switched on: login:v1"
                  echo "INFO  [doorman.build] (main) Build step done in 3012ms"
                  if [ -n "$DM_HTTPS_PORT" ] && [ ! -s "$DM_HTTPS_CERTIFICATE_FILE" ]; then
                    echo "ERROR [doorman.runtime] (main) The server could not start in production mode"
                    echo "ERROR [doorman.runtime] (main) HTTPS cannot be set up: no key material was supplied"
                    echo "ERROR [doorman.runtime] (main) Run again with --verbose to see more."
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: DM_DB
                  value: postgres
                - name: DM_DB_HOST
                  value: doorman-db
                - name: DM_HTTP_PORT
                  value: '8080'
                - name: DM_HTTPS_PORT
                  value: '8443'
              startupProbe:
                httpGet:
                  path: /healthz
                  port: http
                periodSeconds: 2
                failureThreshold: 60
              ports:
                - name: http
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
      serviceName: doorman
