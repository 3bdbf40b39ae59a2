url: https://github.com/valkey-io/valkey-operator/pull/68
root_cause: With no startup probe, the liveness probe restarts the server before its slow boot ends; a startup probe with a longer budget was added.
must:
  - liveness
  - too (early|soon|short|little)|initialDelay|startup ?probe|failureThreshold|more time|longer|still (starting|loading|migrating)|before it (has |had |could |can |is )?(finish|start|listen|open|read)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: pantry
    spec:
      selector:
        app: pantry
      ports:
        - name: main
          port: 6379
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: pantry
    spec:
      serviceName: pantry
      selector:
        matchLabels:
          app: pantry
      template:
        metadata:
          labels:
            app: pantry
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  rm -f /tmp/loaded
                  echo "1:M * Pantry 9.0.0, cluster mode"
                  echo "1:M # WARNING the TCP backlog is capped by the kernel"
                  echo "1:M * Reading the snapshot from disk"
                  sleep 30
                  echo "1:M * Snapshot read; accepting connections"
                  touch /tmp/loaded
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6379 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6379
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - '[ -f /tmp/loaded ] || { echo "LOADING the data set is still being read"; exit 1; }'
                periodSeconds: 2
              livenessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - '[ -f /tmp/loaded ] || { echo "LOADING the data set is still being read"; exit 1; }'
                periodSeconds: 2
                initialDelaySeconds: 3
                failureThreshold: 3
