url: https://github.com/helm/helm/issues/4685
root_cause: The Deployment names a service account that nothing creates in its namespace, so no pod is made.
must:
  - service ?account
  - rudder
  - not found|not exist|missing|create
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: rudder-deploy
    spec:
      selector:
        app: rudder-deploy
      ports:
        - name: main
          port: 44134
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: rudder-deploy
    spec:
      selector:
        matchLabels:
          app: rudder-deploy
      template:
        metadata:
          labels:
            app: rudder-deploy
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: rudder
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[main] gRPC is listening on :44134"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 44134 -h /tmp/www
              ports:
                - name: main
                  containerPort: 44134
              readinessProbe:
                tcpSocket:
                  port: 44134
                periodSeconds: 2
