url: https://github.com/bitnami/charts/pull/11814
root_cause: With persistence off the chart mounts nothing at the data directory, which the server then cannot write; an emptyDir had to be mounted there.
must:
  - /opt/vistaboard/data
  - emptyDir|volume|mount
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: vistaboard
    spec:
      selector:
        app: vistaboard
      ports:
        - name: tcp-3000
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: vistaboard
    spec:
      selector:
        matchLabels:
          app: vistaboard
      template:
        metadata:
          labels:
            app: vistaboard
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 1001
            fsGroup: 1001
            runAsNonRoot: true
          containers:
            - name: vistaboard
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "vistaboard $(date +%T) INFO  ==> Welcome to the Vistaboard container"
                  echo "vistaboard $(date +%T) INFO  ==> Checking the settings"
                  mkdir -p /opt/vistaboard/data/plugins 2>/tmp/err || { echo "mkdir: cannot create directory '/opt/vistaboard/data': $(sed 's/.*: //' /tmp/err)"; exit 1; }
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3000 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /
                  port: 3000
                periodSeconds: 3
