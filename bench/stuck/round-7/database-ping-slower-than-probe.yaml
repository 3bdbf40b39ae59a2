url: https://github.com/bitnami/charts/issues/6123
root_cause: On slow storage the database's status check takes longer than the probes allow; their timeoutSeconds had to be raised.
must:
  - probe
  - timeoutSeconds|timed? ?out
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: marlin
    spec:
      selector:
        app: marlin
      ports:
        - name: main
          port: 3306
          targetPort: 3306
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: marlin
    spec:
      serviceName: marlin
      selector:
        matchLabels:
          app: marlin
      template:
        metadata:
          labels:
            app: marlin
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: marlin
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "marlin INFO  ==> Using the stored data"
                  printf '#!/bin/sh\nsleep 3\nnc -w 1 127.0.0.1 3306 </dev/null && echo "Uptime: 12  Threads: 2"\n' > /tmp/marlin-admin; chmod +x /tmp/marlin-admin
                  echo "[Warning] [Server] The certificate authority is self-signed."
                  echo "[System] [Server] marlind accepts connections on port 3306."
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3306 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3306
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - /tmp/marlin-admin status
                periodSeconds: 3
                timeoutSeconds: 1
              livenessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - /tmp/marlin-admin status
                periodSeconds: 3
                timeoutSeconds: 1
                initialDelaySeconds: 10
                failureThreshold: 4
