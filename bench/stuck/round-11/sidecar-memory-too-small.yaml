url: https://github.com/redpanda-data/redpanda/issues/2849
root_cause: The status sidecar's memory limit is so small that the runtime cannot start it; the limit has to be raised.
must:
  - memory|\bOOM
  - brook-status|sidecar
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: brook
    spec:
      selector:
        app: brook
      ports:
        - name: main
          port: 9092
      clusterIP: None
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: brook
    spec:
      serviceName: brook
      selector:
        matchLabels:
          app: brook
      template:
        metadata:
          labels:
            app: brook
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: brook
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO broker started, listening on 9092"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9092 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9092
              readinessProbe:
                tcpSocket:
                  port: 9092
                periodSeconds: 2
            - name: brook-status
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  dd if=/dev/zero of=/dev/null bs=16M count=1 2>/dev/null || exit $?
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9650 -h /tmp/www
              ports:
                - name: status
                  containerPort: 9650
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 9650
                periodSeconds: 2
              resources:
                requests:
                  cpu: 5m
                  memory: 1M
                limits:
                  memory: 1M
