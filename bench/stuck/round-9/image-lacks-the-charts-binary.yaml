url: https://github.com/mintel/dex-k8s-authenticator/issues/47
root_cause: The identity server's chart was given the values, and so the image, of its companion app, which does not hold the binary that the command names; the image had to be the server's own.
must:
  - /usr/local/bin/passgate
  - image
  - not found|missing|does not exist|doesn't exist|no such|absent|not installed|not in|does not (hold|contain|have)
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: passgate
    data:
      config.yaml: |
        issuer: https://login.example.com
        web:
          http: 0.0.0.0:5556
  - apiVersion: v1
    kind: Service
    metadata:
      name: passgate
    spec:
      selector:
        app: passgate
      ports:
        - name: main
          port: 5556
          targetPort: 5556
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: passgate
    spec:
      selector:
        matchLabels:
          app: passgate
      template:
        metadata:
          labels:
            app: passgate
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: passgate
          containers:
            - name: passgate
              image: busybox:stable
              ports:
                - name: main
                  containerPort: 5556
              readinessProbe:
                tcpSocket:
                  port: 5556
                periodSeconds: 2
              volumeMounts:
                - name: config
                  mountPath: /etc/passgate
              command:
                - /usr/local/bin/passgate
                - serve
                - /etc/passgate/config.yaml
