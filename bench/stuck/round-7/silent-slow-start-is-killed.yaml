url: https://github.com/helm/helm/issues/1764
root_cause: The server starts more slowly than its liveness probe allows and logs nothing until then; failureThreshold and initialDelaySeconds had to be raised.
must:
  - liveness
  - initialDelay|failureThreshold|startup ?probe|too (short|soon|early)|more time
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: rudder
    spec:
      selector:
        app: rudder
      ports:
        - name: main
          port: 44135
          targetPort: 44135
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: rudder
    spec:
      selector:
        matchLabels:
          app: rudder
      template:
        metadata:
          labels:
            app: rudder
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: rudder
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  sleep 25
                  echo "Rudder is listening"
                  mkdir -p /tmp/www; echo ok > /tmp/www/alive; echo ok > /tmp/www/ready; exec httpd -f -p 44135 -h /tmp/www
              ports:
                - name: main
                  containerPort: 44135
              livenessProbe:
                httpGet:
                  path: /alive
                  port: 44135
                periodSeconds: 3
                initialDelaySeconds: 1
              readinessProbe:
                httpGet:
                  path: /ready
                  port: 44135
                periodSeconds: 3
                initialDelaySeconds: 1
