url: https://github.com/MoJo2600/pihole-kubernetes/issues/76
root_cause: Loading the block lists takes longer than the liveness probe waits, so the container is killed part way each time; the probes' initialDelaySeconds had to be raised.
must:
  - liveness
  - initialDelay|failureThreshold|startup ?probe|too (short|soon|early)|more time
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: sinkhole
    spec:
      selector:
        app: sinkhole
      ports:
        - name: main
          port: 80
          targetPort: 80
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: sinkhole
    spec:
      selector:
        matchLabels:
          app: sinkhole
      template:
        metadata:
          labels:
            app: sinkhole
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: sinkhole
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  trap 'echo "[finish] stopping the services"; exit 0' TERM
                  echo "[init] checking ownership of the settings"
                  echo "  [i] No admin password is set; a random one is used"
                  for i in $(seq 1 14); do
                    echo "  [i] List $i: https://lists.example.org/hosts-$i.txt"
                    sleep 3 & wait $!
                    echo "  [ok] Fetched, $((i * 7311)) domains, 2 lines were invalid"
                  done
                  echo "  [ok] Blocking is on"
                  mkdir -p /tmp/www; echo ok > /tmp/www/admin; exec httpd -f -p 80 -h /tmp/www
              ports:
                - name: main
                  containerPort: 80
              livenessProbe:
                httpGet:
                  path: /admin
                  port: 80
                periodSeconds: 3
                initialDelaySeconds: 6
              readinessProbe:
                httpGet:
                  path: /admin
                  port: 80
                periodSeconds: 3
                initialDelaySeconds: 6
