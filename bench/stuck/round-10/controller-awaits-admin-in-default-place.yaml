url: https://github.com/apache/apisix-helm-chart/issues/240
root_cause: The controller's init container waits for the gateway's admin Service at the chart's default address, where there is none; the Service's name and namespace had to be set.
must:
  - portico-admin
  - namespace|no (such )?Service|does not exist
setup:
  - apiVersion: v1
    kind: Service
    metadata:
      name: portico-admin
    spec:
      selector:
        app: portico
      ports:
        - name: main
          port: 9180
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: portico
    spec:
      selector:
        matchLabels:
          app: portico
      template:
        metadata:
          labels:
            app: portico
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: gateway
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "admin API is listening on :9180"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9180 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9180
              readinessProbe:
                tcpSocket:
                  port: 9180
                periodSeconds: 2
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: portico-controller
    spec:
      selector:
        matchLabels:
          app: portico-controller
      template:
        metadata:
          labels:
            app: portico-controller
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-admin
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 portico-admin.ingress-portico.svc.cluster.local 9180 </dev/null; do echo "no answer from the admin API yet"; sleep 2; done
          containers:
            - name: controller
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "controller has started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
