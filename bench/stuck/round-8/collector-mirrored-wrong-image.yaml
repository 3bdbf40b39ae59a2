url: https://github.com/open-telemetry/opentelemetry-collector-contrib/issues/26307
root_cause: The values name another image than the collector's, which lacks the program /sigrelay-extra that the chart starts; the image had to be corrected.
must:
  - sigrelay-extra
  - image
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: sigrelay
    data:
      relay.yaml: |
        connectors: {}
        exporters:
          debug: {}
        receivers:
          wire:
            endpoint: 0.0.0.0:4317
        service:
          pipelines:
            metrics:
              receivers: [wire]
              exporters: [debug]
            traces:
              receivers: [wire]
              exporters: [debug]
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: sigrelay-agent
    spec:
      selector:
        matchLabels:
          app: sigrelay-agent
      template:
        metadata:
          labels:
            app: sigrelay-agent
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: collector
              image: busybox:stable
              command:
                - /sigrelay-extra
                - --config=/conf/relay.yaml
              ports:
                - name: main
                  containerPort: 13133
              volumeMounts:
                - name: conf
                  mountPath: /conf
              readinessProbe:
                tcpSocket:
                  port: 13133
                periodSeconds: 3
          volumes:
            - name: conf
              configMap:
                name: sigrelay
