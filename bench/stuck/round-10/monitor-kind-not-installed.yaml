url: https://github.com/nats-io/k8s/issues/786
root_cause: The values turn on a monitor object whose kind belongs to a monitoring operator that is not installed; its CRD had to be installed first.
must:
  - PodScrape
  - CRD|CustomResourceDefinition|definition
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: courier
    spec:
      selector:
        app: courier
      ports:
        - name: main
          port: 4222
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: courier
    spec:
      serviceName: courier
      selector:
        matchLabels:
          app: courier
      template:
        metadata:
          labels:
            app: courier
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: courier
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[INF] server is ready for clients on :4222"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 4222 -h /tmp/www
              ports:
                - name: main
                  containerPort: 4222
              readinessProbe:
                tcpSocket:
                  port: 4222
                periodSeconds: 2
  - apiVersion: watch.gaugeworks.example.com/v1
    kind: PodScrape
    metadata:
      name: courier
    spec:
      selector:
        matchLabels:
          app: courier
      endpoints:
        - port: main
