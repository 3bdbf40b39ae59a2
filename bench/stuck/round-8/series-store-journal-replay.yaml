url: https://github.com/helm/charts/issues/10405
root_cause: The liveness probe kills the database while it still replays its write-ahead log; the probe had to leave it more time.
must:
  - liveness
  - initialDelaySeconds|failureThreshold|startup ?probe|too (early|soon|short)|more time|longer|still (starting|loading|installing)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: tickstore
    spec:
      selector:
        app: tickstore
      ports:
        - name: main
          port: 8086
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tickstore
    spec:
      serviceName: tickstore
      selector:
        matchLabels:
          app: tickstore
      template:
        metadata:
          labels:
            app: tickstore
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: tickstore
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  t() { echo "ts=$(date -u +%FT%TZ) lvl=$1 msg=\"$2\" $3"; }
                  t info "Tickstore is starting" "version=1.7.2"
                  t warn "No retention policy is the default one" "db=_internal"
                  t info "Opening the data directory" "path=/var/lib/tickstore/data"
                  for i in $(seq 1 20); do t info "Reading a log segment" "engine=tsm path=/var/lib/tickstore/wal/metrics/_000$i.wal size=10485871"; sleep 2; done
                  t info "HTTP is listening" "addr=:8086"
                  mkdir -p /tmp/www; echo ok > /tmp/www/ping; exec httpd -f -p 8086 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8086
              livenessProbe:
                httpGet:
                  path: /ping
                  port: 8086
                periodSeconds: 3
                initialDelaySeconds: 4
              readinessProbe:
                httpGet:
                  path: /ping
                  port: 8086
                periodSeconds: 3
