url: https://github.com/Tanguille/cluster/pull/3564
root_cause: The agent unregisters itself when a startup probe stops it, and only the init container registers it, so each restart uses dead credentials; unregistering was turned off and the probe lengthened.
must:
  - unregist|deregist|forget_on_exit|startup ?probe[\s\S]*(failureThreshold|initialDelay|too (short|early|soon)|more time|longer)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: picket-api
    spec:
      selector:
        app: picket-api
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: picket-api
    spec:
      selector:
        matchLabels:
          app: picket-api
      template:
        metadata:
          labels:
            app: picket-api
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: api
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
                  echo "level=info msg=local API is listening on :8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: picket-agent
    data:
      agent.yaml: |
        api:
          client:
            credentials: /run/picket/login
            forget_on_exit: true
        metrics:
          port: 6060
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: picket-agent
    spec:
      selector:
        matchLabels:
          app: picket-agent
      template:
        metadata:
          labels:
            app: picket-agent
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: register
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -q -O /dev/null "http://$API_ADDR/$1" 2>/dev/null; }
                  until q "cgi-bin/put?$HOSTNAME"; do echo "the local API does not answer yet"; sleep 1; done
                  echo "$HOSTNAME" > /run/picket/login
                  echo "registered $HOSTNAME"
              env:
                - name: API_ADDR
                  value: picket-api:8080
              volumeMounts:
                - name: login
                  mountPath: /run/picket
          volumes:
            - name: login
              emptyDir: {}
            - name: config
              configMap:
                name: picket-agent
          containers:
            - name: agent
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -q -O /dev/null "http://$API_ADDR/$1" 2>/dev/null; }
                  me=$(cat /run/picket/login)
                  say() { echo "time=\"$(date -Iseconds)\" level=$1 msg=\"$2\""; }
                  stop() { if grep -q 'forget_on_exit: true' /etc/picket/agent.yaml; then q "cgi-bin/drop?$me"; say info "unregistered from the local API"; fi; exit 0; }
                  trap stop TERM
                  say info "picket 1.7.3"
                  say warning "no community key is set; signals stay local"
                  q "rows/$me" || { say fatal "cannot sign in as $me: the API knows no such machine"; exit 1; }
                  for i in $(seq 1 14); do say info "loading parsers and scenarios ($i/14)"; sleep 2 & wait $!; done
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6060 -h /tmp/www
              env:
                - name: API_ADDR
                  value: picket-api:8080
              ports:
                - name: main
                  containerPort: 6060
              startupProbe:
                httpGet:
                  path: /healthz
                  port: 6060
                periodSeconds: 2
                failureThreshold: 4
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 6060
                periodSeconds: 2
              volumeMounts:
                - name: login
                  mountPath: /run/picket
                - name: config
                  mountPath: /etc/picket
