url: https://github.com/metallb/metallb/issues/1432
root_cause: The announcer runs on the host's network and opens an undeclared metrics port that another process on the node holds; that listener had to be moved or turned off.
must:
  - '18473'
  - in use|taken|already|conflict|holds
setup:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: node-dashboard
    spec:
      selector:
        matchLabels:
          app: node-dashboard
      template:
        metadata:
          labels:
            app: node-dashboard
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: dashboard
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "The dashboard is up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 18473 -h /tmp/www
          hostNetwork: true
objects:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: poolkeeper-announcer
    spec:
      selector:
        matchLabels:
          app: poolkeeper-announcer
      template:
        metadata:
          labels:
            app: poolkeeper-announcer
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: announcer
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo '{"level":"info","msg":"Poolkeeper announcer 0.13.2 is starting"}'
                  echo '{"level":"info","msg":"made an ARP responder","interface":"eth0"}'
                  sleep 4
                  mkdir -p /tmp/www; echo ok > /tmp/www/metrics
                  if ! why=$(httpd -p 18473 -h /tmp/www 2>&1); then
                    echo "{\"level\":\"error\",\"logger\":\"runtime.metrics\",\"msg\":\"no listener\",\"error\":\"listen tcp :18473:${why#httpd:}\"}"
                    echo '{"level":"error","msg":"the manager did not start"}'
                    exit 1
                  fi
                  exec httpd -f -p 18472 -h /tmp/www
              ports:
                - name: main
                  containerPort: 18472
              readinessProbe:
                httpGet:
                  path: /metrics
                  port: 18472
                periodSeconds: 3
          hostNetwork: true
