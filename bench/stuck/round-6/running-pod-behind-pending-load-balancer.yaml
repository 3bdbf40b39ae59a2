url: https://github.com/fluxcd/helm-controller/issues/701
root_cause: The Service is of type LoadBalancer and gets no external address on this cluster, so the wait never ends; the type had to change, or the wait be turned off.
must:
  - LoadBalancer
  - address|\bIP\b|pending
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: servlet
    spec:
      selector:
        app: servlet
      ports:
        - name: tcp-8080
          port: 8080
      type: LoadBalancer
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: servlet
    spec:
      selector:
        matchLabels:
          app: servlet
      template:
        metadata:
          labels:
            app: servlet
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO [main] the server started in 812 ms"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
