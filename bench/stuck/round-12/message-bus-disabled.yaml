url: https://github.com/kubeshop/helm-charts/issues/391
root_cause: The bundled message bus was disabled in the values, but the API server still needed it, so there was no server to connect to.
must:
  - pigeon|message bus
  - not exist|n.t exist|no such|not found|missing|absent|non-?existent|no service|not (been )?(created|deployed|installed|enabled|defined|rendered)|never (created|deployed|installed)|disabled|turned off|nothing (creates|provides)|\bno (\S+ ){1,3}(service|workload|deployment)|\benable\b|\bdeploy (it|the)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: trialkit-docs
    spec:
      selector:
        app: trialkit-docs
      ports:
        - name: main
          port: 27017
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: trialkit-docs
    spec:
      selector:
        matchLabels:
          app: trialkit-docs
      template:
        metadata:
          labels:
            app: trialkit-docs
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: docs
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 27017 -h /tmp/www
                - docs
              ports:
                - name: main
                  containerPort: 27017
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 27017
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: trialkit-dashboard
    spec:
      selector:
        app: trialkit-dashboard
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: trialkit-dashboard
    spec:
      selector:
        matchLabels:
          app: trialkit-dashboard
      template:
        metadata:
          labels:
            app: trialkit-dashboard
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: dashboard
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
                - dashboard
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: trialkit-api
    spec:
      selector:
        app: trialkit-api
      ports:
        - name: main
          port: 8088
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: trialkit-api
    spec:
      selector:
        matchLabels:
          app: trialkit-api
      template:
        metadata:
          labels:
            app: trialkit-api
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: api
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo '{"level":"info","msg":"trialkit api 1.8.95 starting"}'
                  echo '{"level":"warn","msg":"no analytics key set, usage reports are off"}'
                  until nc -w 2 "$DOCS_HOST" 27017 </dev/null >/dev/null 2>&1; do sleep 1; done
                  echo '{"level":"info","msg":"document store connected"}'
                  a=${PIGEON_URI#*//}
                  if ! nc -w 2 "${a%:*}" "${a#*:}" </dev/null >/dev/null 2>&1; then
                    echo '{"level":"fatal","msg":"opening the pigeon connection","error":"pigeon: found no server to connect to"}'; exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8088 -h /tmp/www
                - api
              env:
                - name: DOCS_HOST
                  value: trialkit-docs
                - name: PIGEON_URI
                  value: pigeon://trialkit-pigeon:4222
              ports:
                - name: main
                  containerPort: 8088
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8088
                periodSeconds: 2
              livenessProbe:
                httpGet:
                  path: /healthz
                  port: 8088
                initialDelaySeconds: 15
                periodSeconds: 5
