url: https://github.com/MoJo2600/pihole-kubernetes/issues/356
root_cause: The new chart points the probes at HTTPS on port 443, where nothing listens; they had to go back to HTTP on port 80.
must:
  - probe
  - 443|https
  - \b80\b
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: adtrap
    spec:
      selector:
        app: adtrap
      ports:
        - name: main
          port: 80
          targetPort: 80
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: adtrap
    spec:
      selector:
        matchLabels:
          app: adtrap
      template:
        metadata:
          labels:
            app: adtrap
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: adtrap
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  l() { echo "$(date -u '+%F %T') UTC INFO: $1"; }
                  l "Time server bound to 0.0.0.0:123"
                  l "The resolver runs as user adtrap"
                  l "The web interface is bound to:"
                  l "  * 0.0.0.0:80 (plain HTTP)"
                  l "Blocking is on"
                  mkdir -p /tmp/www; echo ok > /tmp/www/admin; exec httpd -f -p 80 -h /tmp/www
              ports:
                - name: http
                  containerPort: 80
                - name: https
                  containerPort: 443
              livenessProbe:
                httpGet:
                  path: /admin
                  port: http
                  scheme: HTTP
                periodSeconds: 3
                initialDelaySeconds: 5
                failureThreshold: 4
              readinessProbe:
                httpGet:
                  path: /admin
                  port: http
                  scheme: HTTP
                periodSeconds: 3
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: adtrap
    spec:
      selector:
        app: adtrap
      ports:
        - name: main
          port: 80
          targetPort: 80
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: adtrap
    spec:
      selector:
        matchLabels:
          app: adtrap
      template:
        metadata:
          labels:
            app: adtrap
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: adtrap
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  l() { echo "$(date -u '+%F %T') UTC INFO: $1"; }
                  l "Time server bound to 0.0.0.0:123"
                  l "The resolver runs as user adtrap"
                  l "The web interface is bound to:"
                  l "  * 0.0.0.0:80 (plain HTTP)"
                  l "Blocking is on"
                  mkdir -p /tmp/www; echo ok > /tmp/www/admin; exec httpd -f -p 80 -h /tmp/www
              ports:
                - name: http
                  containerPort: 80
                - name: https
                  containerPort: 443
              livenessProbe:
                httpGet:
                  path: /admin
                  port: https
                  scheme: HTTPS
                periodSeconds: 3
                initialDelaySeconds: 5
                failureThreshold: 4
              readinessProbe:
                httpGet:
                  path: /admin
                  port: https
                  scheme: HTTPS
                periodSeconds: 3
