url: https://github.com/grafana/helm-charts/issues/752
root_cause: The init container that changes the data directory's owner has all capabilities dropped, so chown is not permitted even as root; it needed CHOWN back, or had to be disabled.
must:
  - chown
  - capabilit|drop
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: dialwall
    spec:
      selector:
        app: dialwall
      ports:
        - name: main
          port: 80
          targetPort: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: dialwall
    spec:
      selector:
        matchLabels:
          app: dialwall
      template:
        metadata:
          labels:
            app: dialwall
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 472
            runAsGroup: 472
            fsGroup: 472
          volumes:
            - name: storage
              emptyDir: {}
          initContainers:
            - name: own-data
              image: busybox:stable
              volumeMounts:
                - name: storage
                  mountPath: /var/lib/board
              command:
                - chown
                - -R
                - 472:472
                - /var/lib/board
              securityContext:
                runAsUser: 0
                runAsNonRoot: false
                capabilities:
                  drop:
                    - ALL
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "lvl=info msg=\"settings read\" file=/etc/board/board.ini"
                  echo "lvl=info msg=\"listening\" address=:3000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3000
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 2
              volumeMounts:
                - name: storage
                  mountPath: /var/lib/board
