url: https://github.com/langfuse/langfuse-k8s/issues/30
root_cause: A typo in a chart condition left the database name out of the container's environment, so the entrypoint cannot build a database URL and exits.
must:
  - DATABASE_(NAME|URL)|(database|\bdb|postgres\w*)('s)? (name|url|connection|settings?|config|env|variables?)
  - missing|unset|n[o']t (been )?(set|given|provided|defined|passed)|incomplete|absent|lacks?|empty|undefined|without|\b(set|add|provide|supply|give)\b
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: tracery-db
    stringData:
      password: example-only
  - apiVersion: v1
    kind: Service
    metadata:
      name: tracery-db
    spec:
      selector:
        app: tracery-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tracery-db
    spec:
      serviceName: tracery-db
      selector:
        matchLabels:
          app: tracery-db
      template:
        metadata:
          labels:
            app: tracery-db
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
      name: tracery
    spec:
      selector:
        app: tracery
      ports:
        - name: main
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tracery
    spec:
      selector:
        matchLabels:
          app: tracery
      template:
        metadata:
          labels:
            app: tracery
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: tracery
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  if [ -z "$DATABASE_URL" ]; then
                    for part in HOST USERNAME PASSWORD NAME; do
                      if ! env | grep -q "^DATABASE_$part=."; then
                        echo "Error: the environment lacks database settings that are needed. Give a postgres URL in DATABASE_URL."
                        exit 1
                      fi
                    done
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3000
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 3000
                periodSeconds: 2
              env:
                - name: NODE_ENV
                  value: production
                - name: PORT
                  value: '3000'
                - name: DATABASE_USERNAME
                  value: postgres
                - name: DATABASE_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: tracery-db
                      key: password
                - name: DATABASE_HOST
                  value: tracery-db
                - name: PUBLIC_URL
                  value: http://localhost:3000
                - name: TELEMETRY
                  value: 'false'
