url: https://github.com/docker-hardened-images/catalog/issues/306
root_cause: The values name the minimal image, which lacks the shell that the chart starts the server with; the variant made for the chart had to be used.
must:
  - /bin/bash|shell
  - image
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: keysafe-config
    data:
      server.hcl: |
        ui = true
  - apiVersion: v1
    kind: Service
    metadata:
      name: keysafe
    spec:
      selector:
        app: keysafe
      ports:
        - name: main
          port: 8200
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: keysafe
    spec:
      serviceName: keysafe
      selector:
        matchLabels:
          app: keysafe
      template:
        metadata:
          labels:
            app: keysafe
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: keysafe-config
          containers:
            - name: keysafe
              image: busybox:stable
              command:
                - /bin/bash
                - -ec
                - |
                  cp /config/server.hcl /tmp/server.hcl
                  echo "keysafe is starting in development mode"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8200 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8200
              volumeMounts:
                - name: config
                  mountPath: /config
              readinessProbe:
                tcpSocket:
                  port: 8200
                periodSeconds: 2
