url: https://github.com/pluralsh/plural-artifacts/pull/817
root_cause: The container runs as a non-root user and listens on port 80; it had to move to an unprivileged port.
must:
  - \b80\b
  - non-?root|not (run as )?root|privileged|NET_BIND_SERVICE|1024
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: flowdesk
    spec:
      selector:
        app: flowdesk
      ports:
        - name: main
          port: 80
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: flowdesk
    spec:
      selector:
        matchLabels:
          app: flowdesk
      template:
        metadata:
          labels:
            app: flowdesk
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: flowdesk
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "No settings file yet; one is written to /home/app/.flowdesk"
                  echo "The migrations are finished"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz
                  httpd -f -p "$FLOWDESK_PORT" -h /tmp/www 2>/dev/null
                  echo "Error: listen EACCES: permission denied 0.0.0.0:$FLOWDESK_PORT"
                  echo "    at Server.setupListenHandle (node:net:1800:21)"; echo "    at listenInCluster (node:net:1865:12)"
                  exit 1
              env:
                - name: FLOWDESK_PORT
                  value: '80'
              ports:
                - name: main
                  containerPort: 80
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 80
                periodSeconds: 3
          securityContext:
            runAsUser: 1000
            runAsGroup: 1000
            sysctls:
              - name: net.ipv4.ip_unprivileged_port_start
                value: '1024'
