url: https://github.com/argoproj/argo-helm/issues/3053
root_cause: A mesh proxy injected into the pre-install Job keeps running after the Job has done its work, so the hook never completes; injection had to be turned off for that Job.
must:
  - mesh-proxy
  - sidecar|still runn|keeps? runn|never (exit|end|stop)|does not (exit|end|stop)
objects:
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: shipit-cache-secret-init
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-weight: '0'
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: shipit-cache-secret-init
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          containers:
            - name: secret-init
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Looking for the cache password in @NS@/shipit-cache"
                  sleep 1
                  echo "The cache password is in place."
            - name: mesh-proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "$(date -u +%FT%TZ) info starting the proxy agent"
                  echo "$(date -u +%FT%TZ) warn no tracing provider is set"
                  echo "$(date -u +%FT%TZ) info the proxy is ready"
                  mkdir -p /tmp/www; mkdir -p /tmp/www/healthz; echo ok > /tmp/www/healthz/ready; echo ok > /tmp/www/index.html; exec httpd -f -p 15021 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /healthz/ready
                  port: 15021
                periodSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: shipit-server
    spec:
      selector:
        app: shipit-server
      ports:
        - name: tcp-8080
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shipit-server
    spec:
      selector:
        matchLabels:
          app: shipit-server
      template:
        metadata:
          labels:
            app: shipit-server
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: shipit-cache
    spec:
      selector:
        app: shipit-cache
      ports:
        - name: tcp-6379
          port: 6379
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shipit-cache
    spec:
      selector:
        matchLabels:
          app: shipit-cache
      template:
        metadata:
          labels:
            app: shipit-cache
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "cache is ready"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 6379 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6379
              readinessProbe:
                tcpSocket:
                  port: 6379
                periodSeconds: 3
