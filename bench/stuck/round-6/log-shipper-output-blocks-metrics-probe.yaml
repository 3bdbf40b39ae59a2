url: https://github.com/fluent/helm-charts/issues/176
root_cause: The default output points at a search cluster that is not installed, and the shipper does not open its probed metrics port until that output connects; the output had to be made available or changed.
must:
  - searchstore-master
  - not found|missing|does not exist|doesn't exist|no such|absent|not (been )?(installed|created|served)|resolve|no Service|unreachable|cannot (reach|connect)
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: logriver-config
    data:
      sources.conf: |
        <source>
          @type metrics
          port 24231
        </source>
      outputs.conf: |
        <match **>
          @type searchstore
          host searchstore-master
          port 9200
        </match>
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: logriver
    spec:
      selector:
        matchLabels:
          app: logriver
      template:
        metadata:
          labels:
            app: logriver
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: logriver-config
          containers:
            - name: logriver
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  t() { echo "$(date '+%F %T') +0000 [$1]: $2"; }
                  t info "read the configuration from /etc/logriver"
                  t info "plugin metrics 2.0.2 loaded"
                  t warn "a top-level catch-all match is deprecated"
                  host=$(awk '$1 == "host" { print $2 }' /etc/logriver/outputs.conf)
                  until nc -w 2 "$host" 9200 </dev/null 2>/dev/null; do
                    t warn "#0 the search store does not answer, will reconnect. no address for $host (Resolv::ResolvError)"
                    sleep 3
                  done
                  t info "#0 the worker is running"
                  mkdir -p /tmp/www; mkdir -p /tmp/www/; echo ok > /tmp/www/metrics; echo ok > /tmp/www/index.html; exec httpd -f -p 24231 -h /tmp/www
              ports:
                - name: metrics
                  containerPort: 24231
              volumeMounts:
                - name: config
                  mountPath: /etc/logriver
              readinessProbe:
                httpGet:
                  path: /metrics
                  port: metrics
                periodSeconds: 3
              livenessProbe:
                httpGet:
                  path: /metrics
                  port: metrics
                periodSeconds: 3
                failureThreshold: 5
