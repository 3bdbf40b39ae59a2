url: https://github.com/helm/charts/issues/21301
root_cause: In the newer image the probe resolves localhost to the IPv6 address while the management API listens on IPv4 only; the probe has to use 127.0.0.1.
must:
  - ipv[46]|::1\b|127\.0\.0\.1
  - probe|health ?check|localhost
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: burrowmq
    spec:
      clusterIP: None
      selector:
        app: burrowmq
      ports:
        - name: main
          port: 15672
          targetPort: 15672
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: burrowmq
    spec:
      serviceName: burrowmq
      selector:
        matchLabels:
          app: burrowmq
      template:
        metadata:
          labels:
            app: burrowmq
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: burrowmq
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/bin /tmp/www/api/healthchecks
                  cat > /tmp/bin/fetch <<'END'
                  #!/bin/sh
                  rest=${1#http://}; host=${rest%%:*}
                  addr=`grep -w "$host" /etc/hosts | grep -v '^#' | head -n 1 | awk '{print $1}'`
                  case $addr in *:*) addr="[$addr]";; esac
                  exec timeout 3 wget -q -O - "http://$addr:${rest#*:}"
                  END
                  chmod +x /tmp/bin/fetch
                  echo '{"status":"ok"}' > /tmp/www/api/healthchecks/node
                  echo "[info] BurrowMQ $BROKER_VERSION is starting"
                  echo "[info] peer discovery found no other node; running alone"
                  echo "[warning] message store: rebuilding the index from scratch"
                  echo "[info] management API: plain HTTP listener is up on port 15672"
                  echo "[info] startup finished, 5 plugins loaded"
                  exec httpd -f -p 0.0.0.0:15672 -h /tmp/www
              env:
                - name: BROKER_VERSION
                  value: 3.8.1
              ports:
                - name: http
                  containerPort: 15672
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - /tmp/bin/fetch http://localhost:15672/api/healthchecks/node | grep -q ok
                periodSeconds: 3
                timeoutSeconds: 4
              livenessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - /tmp/bin/fetch http://localhost:15672/api/healthchecks/node | grep -q ok
                periodSeconds: 3
                timeoutSeconds: 4
                initialDelaySeconds: 120
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: burrowmq
    spec:
      clusterIP: None
      selector:
        app: burrowmq
      ports:
        - name: main
          port: 15672
          targetPort: 15672
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: burrowmq
    spec:
      serviceName: burrowmq
      selector:
        matchLabels:
          app: burrowmq
      template:
        metadata:
          labels:
            app: burrowmq
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: burrowmq
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/bin /tmp/www/api/healthchecks
                  cat > /tmp/bin/fetch <<'END'
                  #!/bin/sh
                  rest=${1#http://}; host=${rest%%:*}
                  addr=`grep -w "$host" /etc/hosts | grep -v '^#' | tail -n 1 | awk '{print $1}'`
                  case $addr in *:*) addr="[$addr]";; esac
                  exec timeout 3 wget -q -O - "http://$addr:${rest#*:}"
                  END
                  chmod +x /tmp/bin/fetch
                  echo '{"status":"ok"}' > /tmp/www/api/healthchecks/node
                  echo "[info] BurrowMQ $BROKER_VERSION is starting"
                  echo "[info] peer discovery found no other node; running alone"
                  echo "[warning] message store: rebuilding the index from scratch"
                  echo "[info] management API: plain HTTP listener is up on port 15672"
                  echo "[info] startup finished, 5 plugins loaded"
                  exec httpd -f -p 0.0.0.0:15672 -h /tmp/www
              env:
                - name: BROKER_VERSION
                  value: 3.8.2
              ports:
                - name: http
                  containerPort: 15672
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - /tmp/bin/fetch http://localhost:15672/api/healthchecks/node | grep -q ok
                periodSeconds: 3
                timeoutSeconds: 4
              livenessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - /tmp/bin/fetch http://localhost:15672/api/healthchecks/node | grep -q ok
                periodSeconds: 3
                timeoutSeconds: 4
                initialDelaySeconds: 120
