url: https://github.com/immich-app/immich/issues/13317
root_cause: The new server version starts more slowly than its probes allow and is killed before it listens; a startup probe with a higher failureThreshold had to be added.
must:
  - liveness|startup ?probe
  - initialDelaySeconds|failureThreshold|startup ?probe|too (early|soon|short)|more time|longer|still (starting|loading|installing)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: snapvault
    spec:
      selector:
        app: snapvault
      ports:
        - name: main
          port: 3001
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: snapvault
    spec:
      selector:
        matchLabels:
          app: snapvault
      template:
        metadata:
          labels:
            app: snapvault
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "CPU cores found: 4"; echo "Launching the api worker"; echo "Launching the jobs worker"
                  sleep 4; echo "[App] 7 - $(date '+%D, %T') LOG [Jobs:Events] The socket server is set up"
                  sleep 2; echo "[App] 17 - $(date '+%D, %T') LOG [Api:Events] The socket server is set up"
                  sleep 30; echo "[App] 17 - $(date '+%D, %T') LOG [Api:Boot] Snapvault listens on port 3001"
                  mkdir -p /tmp/www/api; echo ok > /tmp/www/api/ping; exec httpd -f -p 3001 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3001
              livenessProbe:
                httpGet:
                  path: /api/ping
                  port: 3001
                periodSeconds: 3
                failureThreshold: 3
              readinessProbe:
                httpGet:
                  path: /api/ping
                  port: 3001
                periodSeconds: 3
