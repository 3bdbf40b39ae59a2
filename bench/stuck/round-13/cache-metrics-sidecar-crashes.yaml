url: https://github.com/bitnami/charts/issues/22922
root_cause: A formatting mistake in the chart gives the metrics exporter's listen-address variable a malformed port, so the exporter cannot listen and the pod never becomes ready.
must:
  - WEB_LISTEN_ADDRESS|listen(ing)?[ -]address|%!d|float64
  - '%!d|float64|malformed|invalid|not a (valid )?(port|number)|format|templat|garbled|wrong|incorrect|\bbad\b'
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: keyvale
    stringData:
      password: kv-e3a96b17c0d84f52917b6ad2f8c405e1-tamarind
  - apiVersion: v1
    kind: Service
    metadata:
      name: keyvale-master
    spec:
      selector:
        app: keyvale-master
      ports:
        - name: main
          port: 6379
          targetPort: 6379
  - apiVersion: v1
    kind: Service
    metadata:
      name: keyvale-metrics
    spec:
      selector:
        app: keyvale-master
      ports:
        - name: main
          port: 9121
          targetPort: 9121
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: keyvale-master
    spec:
      serviceName: keyvale-master
      selector:
        matchLabels:
          app: keyvale-master
      template:
        metadata:
          labels:
            app: keyvale-master
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: keyvale
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "1:M # warning: memory overcommit is off, so background saves may fail when memory is low"
                  echo "1:M * Keyvale 7.2.4, standalone, port 6379"
                  echo "1:M * accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6379 -h /tmp/www
              env:
                - name: KEYVALE_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: keyvale
                      key: password
              ports:
                - name: main
                  containerPort: 6379
              readinessProbe:
                tcpSocket:
                  port: 6379
                periodSeconds: 2
            - name: metrics
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  log() { echo "time=\"`date -u +%Y-%m-%dT%H:%M:%SZ`\" level=$1 msg=\"$2\""; }
                  addr=$KEYVALE_EXPORTER_WEB_LISTEN_ADDRESS; port=${addr##*:}
                  log info "Keyvale exporter v1.57.0, linux/amd64"
                  log info "Metrics will be served at $addr/metrics"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html
                  httpd -f -p "$port" -h /tmp/www 2>/dev/null
                  log fatal "listen tcp: lookup tcp/$port: unknown port"
                  exit 1
              env:
                - name: KEYVALE_ALIAS
                  value: keyvale
                - name: KEYVALE_EXPORTER_WEB_LISTEN_ADDRESS
                  value: :%!d(float64=9121)
                - name: KEYVALE_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: keyvale
                      key: password
              ports:
                - name: metrics
                  containerPort: 9121
              readinessProbe:
                httpGet:
                  path: /
                  port: 9121
                periodSeconds: 2
