url: https://github.com/grafana/alloy/issues/197
root_cause: The readiness probe goes to port 80, where the collector does not listen; the port had to be changed to 12345.
must:
  - \b80\b
  - '12345'
objects:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: gleaner
    spec:
      selector:
        matchLabels:
          app: gleaner
      template:
        metadata:
          labels:
            app: gleaner
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: gleaner
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "ts=$(date -u +%FT%TZ) level=info msg=\"evaluated the component graph\" nodes=7"
                  echo "ts=$(date -u +%FT%TZ) level=warn msg=\"no cluster peers are set; running alone\""
                  echo "ts=$(date -u +%FT%TZ) level=info msg=\"serving http\" addr=0.0.0.0:12345"
                  mkdir -p /tmp/www; mkdir -p /tmp/www/-; echo ok > /tmp/www/-/ready; echo ok > /tmp/www/index.html; exec httpd -f -p 12345 -h /tmp/www
              ports:
                - name: http
                  containerPort: 80
              readinessProbe:
                httpGet:
                  path: /-/ready
                  port: 80
                periodSeconds: 3
            - name: config-reloader
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "watching /etc/gleaner"
                  while true; do sleep 5; done
