url: https://github.com/helm/charts/issues/18167
root_cause: The database needs a long time to open its data and has no startup probe, so the liveness probe kills it before it listens.
must:
  - liveness|start-?up ?probe
  - start-?up ?probe|initial ?delay|failure ?threshold|too (soon|early|short|strict|aggressive)|\bslow|more time|longer|before (it|the \w+) (can |has |could |is )?(finish|start|listen|open|load|read|done|up)|still (start|load|open)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: tickdb
    spec:
      selector:
        app: tickdb
      ports:
        - name: main
          port: 8086
          targetPort: 8086
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tickdb
    spec:
      selector:
        matchLabels:
          app: tickdb
      template:
        metadata:
          labels:
            app: tickdb
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: tickdb
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  log() { echo "ts=$(date -u +%FT%TZ) lvl=info msg=$1"; }
                  log '"TickDB is starting" version=1.7.6'
                  log '"Opening the store" service=store dir=/var/lib/tickdb/data'
                  for i in $(seq 101 260); do
                    sleep 1
                    log "\"Shard is open\" service=store path=/var/lib/tickdb/data/telemetry/default/$i duration=1.0s"
                  done
                  log '"HTTP is listening" addr=:8086'
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8086 -h /tmp/www
              ports:
                - containerPort: 8086
              livenessProbe:
                httpGet:
                  path: /
                  port: 8086
                periodSeconds: 2
                initialDelaySeconds: 5
              readinessProbe:
                httpGet:
                  path: /
                  port: 8086
                periodSeconds: 2
                initialDelaySeconds: 2
