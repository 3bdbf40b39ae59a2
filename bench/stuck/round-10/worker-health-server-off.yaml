url: https://github.com/8gears/n8n-helm-chart/issues/159
root_cause: The worker opens its health port only when a variable turns that on, and the chart probes the port without setting it.
must:
  - '5678'
  - (nothing|not|never|no process) (is )?(listen|open)|listens on no|health.{0,30}(enabl|turn)|(enabl|turn).{0,30}health
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: loom-queue
    spec:
      selector:
        app: loom-queue
      ports:
        - name: main
          port: 6379
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: loom-queue
    spec:
      serviceName: loom-queue
      selector:
        matchLabels:
          app: loom-queue
      template:
        metadata:
          labels:
            app: loom-queue
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: queue
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6379 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6379
              readinessProbe:
                tcpSocket:
                  port: 6379
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: loom-main
    spec:
      selector:
        app: loom-main
      ports:
        - name: main
          port: 5678
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: loom-main
    spec:
      selector:
        matchLabels:
          app: loom-main
      template:
        metadata:
          labels:
            app: loom-main
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: main
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Loom is ready on port 5678"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5678 -h /tmp/www
              env:
                - name: LOOM_MODE
                  value: queue
              ports:
                - name: main
                  containerPort: 5678
              readinessProbe:
                tcpSocket:
                  port: 5678
                periodSeconds: 2
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: loom-worker
    spec:
      selector:
        matchLabels:
          app: loom-worker
      template:
        metadata:
          labels:
            app: loom-worker
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: worker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  trap 'echo "Got SIGTERM, finishing the running jobs"; exit 0' TERM
                  echo "Warning: the settings file can be read by other users"
                  echo "Loom worker is ready"
                  echo " * version 1.81.4"
                  echo " * concurrency 10"
                  if [ "$LOOM_WORKER_HTTP" = true ]; then mkdir -p /tmp/www; echo ok > /tmp/www/healthz; httpd -p 5678 -h /tmp/www; fi
                  while :; do sleep 1; done
              env:
                - name: LOOM_MODE
                  value: queue
                - name: LOOM_QUEUE_HOST
                  value: loom-queue
              ports:
                - name: main
                  containerPort: 5678
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 5678
                periodSeconds: 2
              livenessProbe:
                httpGet:
                  path: /healthz
                  port: 5678
                periodSeconds: 2
                failureThreshold: 5
