url: https://github.com/grafana/alloy/issues/4226
root_cause: The readiness probe runs curl, which the image does not hold; it had to be an httpGet probe.
must:
  - curl
  - not found|missing|does not exist|doesn't exist|no such|absent|not (been )?(installed|created|served)|not in the image
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: smelter
    spec:
      selector:
        matchLabels:
          app: smelter
      template:
        metadata:
          labels:
            app: smelter
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: smelter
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
                  containerPort: 12345
              readinessProbe:
                exec:
                  command:
                    - /bin/sh
                    - -c
                    - curl -sf http://127.0.0.1:12345/-/ready || exit 1
                periodSeconds: 3
                timeoutSeconds: 3
