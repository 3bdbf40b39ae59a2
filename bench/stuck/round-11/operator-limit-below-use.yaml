url: https://github.com/NVIDIA/aistore/issues/128
root_cause: The operator needs about 55Mi but its manifest limits it to 30Mi, so it is killed for lack of memory; the limit has to be raised.
must:
  - \bOOM|out of memory|memory
  - limit|30 ?Mi|more memory
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: depot-controller
    spec:
      selector:
        matchLabels:
          app: depot-controller
      template:
        metadata:
          labels:
            app: depot-controller
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: auth-proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "listening on :8443"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8443 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8443
              readinessProbe:
                tcpSocket:
                  port: 8443
                periodSeconds: 2
            - name: manager
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO metrics endpoint is up addr=127.0.0.1:8080"
                  echo "INFO setup: manager is starting"
                  echo "INFO waiting for the leader lease"
                  sleep 1
                  dd if=/dev/zero of=/dev/null bs=55M count=1 2>/dev/null || exit $?
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8081 -h /tmp/www
              ports:
                - name: health
                  containerPort: 8081
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8081
                periodSeconds: 2
              resources:
                requests:
                  cpu: 10m
                  memory: 20Mi
                limits:
                  cpu: 100m
                  memory: 30Mi
