url: https://github.com/rh-ai-quickstart/ai-observability-summarizer/pull/122
root_cause: The newer collector no longer accepts the address key under the telemetry metrics settings; the configuration had to move to the new form.
must:
  - \baddress\b
  - invalid|unknown|unsupported|no longer|not (accepted|supported|known)
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: spanpipe
    data:
      collector.yaml: |
        receivers:
          spans:
            endpoint: 0.0.0.0:4317
        exporters:
          debug:
            verbosity: basic
        service:
          telemetry:
            metrics:
              address: 0.0.0.0:8888
          pipelines:
            traces:
              receivers: [spans]
              exporters: [debug]
  - apiVersion: v1
    kind: Service
    metadata:
      name: spanpipe
    spec:
      selector:
        app: spanpipe
      ports:
        - name: main
          port: 4317
          targetPort: 4317
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: spanpipe
    spec:
      selector:
        matchLabels:
          app: spanpipe
      template:
        metadata:
          labels:
            app: spanpipe
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: conf
              configMap:
                name: spanpipe
          containers:
            - name: collector
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  if grep -q '^ *address:' /conf/collector.yaml; then
                    echo "Error: the configuration could not be read: decoding gave these errors:"
                    echo
                    echo "'service.telemetry.metrics' has invalid keys: address"
                    echo "$(date '+%Y/%m/%d %T') the collector's run ended with an error"
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 4317 -h /tmp/www
              ports:
                - name: main
                  containerPort: 4317
              readinessProbe:
                tcpSocket:
                  port: 4317
                periodSeconds: 2
              volumeMounts:
                - name: conf
                  mountPath: /conf
