url: https://github.com/k8s-at-home/library-charts/issues/103
root_cause: With persistence off, no volume is mounted at the data folder /config, and the server will not start without it; persistence had to be turned on.
must:
  - /config|DATA_DIR
  - volume|mount|persist|emptyDir|(does not|doesn.t) exist|missing|absent
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: lockbox
    spec:
      selector:
        app: lockbox
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lockbox
    spec:
      selector:
        matchLabels:
          app: lockbox
      template:
        metadata:
          labels:
            app: lockbox
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: lockbox
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "+------------------------------------+"; echo "|  Lockbox 1.32, a community server  |"; echo "+------------------------------------+"
                  echo "[INFO] There is no .env file; using the environment"
                  if [ ! -d "$DATA_DIR" ]; then
                    echo "[$(date '+%F %T')][lockbox][ERROR] The data directory '$DATA_DIR' is absent."
                    echo "[$(date '+%F %T')][lockbox][ERROR] Make it, then start the server again."
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: DATA_DIR
                  value: /config
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
