url: https://github.com/YOURLS/charts/pull/476
root_cause: The chart moved the container port and probes to 8080, while the image still listens on port 80.
must:
  - \b80\b|(wrong|different|another|other|incorrect) port|port[^.]*(mismatch|wrong|differs|incorrect)|port (that )?[^.]*(listens|serves|binds|uses)\b|listen(s|ing)? (elsewhere|somewhere else)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: shortlink
    spec:
      selector:
        app: shortlink
      ports:
        - name: http
          port: 80
          targetPort: http
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shortlink
    spec:
      selector:
        matchLabels:
          app: shortlink
      template:
        metadata:
          labels:
            app: shortlink
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: shortlink
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "no application files in the web root, copying them in"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html
                  echo "copy finished"
                  echo "webd: warning: could not work out this server's full name, using $(hostname -i); set HostName to silence this"
                  echo "[notice] webd/2.4 set up, handling requests"
                  exec httpd -f -h /tmp/www
              ports:
                - name: http
                  containerPort: 8080
                - name: https
                  containerPort: 8443
              readinessProbe:
                httpGet:
                  path: /
                  port: http
                periodSeconds: 3
              livenessProbe:
                httpGet:
                  path: /
                  port: http
                periodSeconds: 10
                initialDelaySeconds: 10
