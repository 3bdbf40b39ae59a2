url: https://github.com/strimzi/strimzi-kafka-operator/issues/2907
root_cause: The operator needs more memory than its limit allows and is killed each time; the memory limit had to be raised.
must:
  - memory|OOM
  - limit
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: rivulet-operator
    spec:
      selector:
        matchLabels:
          app: rivulet-operator
      template:
        metadata:
          labels:
            app: rivulet-operator
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: operator
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "$(date '+%F %T') INFO  Main:61 - Rivulet operator 0.17 is starting"
                  echo "$(date '+%F %T') WARN  Features:120 - Routes are not offered by this cluster"
                  echo "$(date '+%F %T') INFO  Operator:84 - Opening watches"
                  sleep 2
                  dd if=/dev/zero of=/dev/null bs=128M count=4 2>/dev/null || exit $?
                  mkdir -p /tmp/www; echo ok > /tmp/www/ready; echo ok > /tmp/www/healthy; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              resources:
                requests:
                  memory: 16Mi
                limits:
                  memory: 48Mi
              readinessProbe:
                httpGet:
                  path: /ready
                  port: 8080
                periodSeconds: 3
              livenessProbe:
                httpGet:
                  path: /healthy
                  port: 8080
                periodSeconds: 3
                initialDelaySeconds: 10
