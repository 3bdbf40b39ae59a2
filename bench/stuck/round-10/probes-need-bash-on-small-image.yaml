url: https://github.com/valkey-io/valkey-operator/issues/206
root_cause: The probes run /bin/bash, which the chosen small image does not have.
must:
  - probe
  - /bin/bash|\bbash\b
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: larder
    spec:
      selector:
        app: larder
      ports:
        - name: main
          port: 6379
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: larder
    spec:
      serviceName: larder
      selector:
        matchLabels:
          app: larder
      template:
        metadata:
          labels:
            app: larder
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "1:M * Larder 9.0.3, cluster mode"
                  echo "1:M # WARNING memory overcommit is off; a background save may fail"
                  echo "1:M * Accepting connections on tcp 6379"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6379 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6379
              readinessProbe:
                exec:
                  command:
                    - /bin/bash
                    - -c
                    - nc -w 1 127.0.0.1 6379 </dev/null
                periodSeconds: 2
              livenessProbe:
                exec:
                  command:
                    - /bin/bash
                    - -c
                    - nc -w 1 127.0.0.1 6379 </dev/null
                periodSeconds: 2
                failureThreshold: 5
