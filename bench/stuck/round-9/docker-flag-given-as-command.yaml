url: https://github.com/trueforge-org/truecharts/issues/19176
root_cause: A docker run flag, --network=host, was given as the container's command, so the runtime looks for a program of that name; it had to be removed.
must:
  - --network=host
  - command|executable
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: llamaherd
    spec:
      selector:
        app: llamaherd
      ports:
        - name: main
          port: 11434
          targetPort: 11434
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: llamaherd
    spec:
      selector:
        matchLabels:
          app: llamaherd
      template:
        metadata:
          labels:
            app: llamaherd
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: runner
              image: busybox:stable
              ports:
                - name: main
                  containerPort: 11434
              readinessProbe:
                tcpSocket:
                  port: 11434
                periodSeconds: 2
              command:
                - --network=host
  - apiVersion: v1
    kind: Service
    metadata:
      name: llamaherd-ui
    spec:
      selector:
        app: llamaherd-ui
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: llamaherd-ui
    spec:
      selector:
        matchLabels:
          app: llamaherd-ui
      template:
        metadata:
          labels:
            app: llamaherd-ui
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: ui
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO: making a session key"
                  nc -w 2 llamaherd 11434 </dev/null 2>/dev/null || echo "ERROR: the model list could not be fetched from llamaherd:11434"
                  echo "INFO: serving on 0.0.0.0:8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
