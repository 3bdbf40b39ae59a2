url: https://github.com/crowdsecurity/helm-charts/issues/3
root_cause: The agent's init container looks for the API's Service in a hard-coded namespace, not the release's.
must:
  - hedgerow-service
  - namespace
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: hedgerow-service
    spec:
      selector:
        app: hedgerow-api
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hedgerow-api
    spec:
      selector:
        matchLabels:
          app: hedgerow-api
      template:
        metadata:
          labels:
            app: hedgerow-api
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: api
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=\"local API is listening on :8080\""
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: hedgerow-agent
    spec:
      selector:
        matchLabels:
          app: hedgerow-agent
      template:
        metadata:
          labels:
            app: hedgerow-agent
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: wait-for-api
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 hedgerow-service.hedgerow 8080 </dev/null; do echo "the API is not up yet"; sleep 2; done
          containers:
            - name: agent
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=\"reading logs\""
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 6060 -h /tmp/www
              ports:
                - name: main
                  containerPort: 6060
              readinessProbe:
                tcpSocket:
                  port: 6060
                periodSeconds: 2
