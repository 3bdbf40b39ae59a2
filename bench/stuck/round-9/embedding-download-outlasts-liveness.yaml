url: https://github.com/rh-ai-quickstart/multi-agent-loan-origination/pull/132
root_cause: The API downloads an embedding model before it listens, and the liveness probe kills it first; it needed a startupProbe with a long window.
must:
  - liveness
  - startup ?probe|initialDelaySeconds|failureThreshold
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: lender-api
    spec:
      selector:
        app: lender-api
      ports:
        - name: main
          port: 8000
          targetPort: 8000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lender-api
    spec:
      selector:
        matchLabels:
          app: lender-api
      template:
        metadata:
          labels:
            app: lender-api
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: api
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO:     server process 1 is up"
                  echo "INFO:     running the startup handlers"
                  echo "WARNING:  no tracking workspace is set, using the default"
                  echo "INFO:     loading the embedding model tiny-embed-v2"
                  for i in $(seq 1 12); do sleep 3; echo "model.safetensors: $((i * 100 / 12))% of 547M"; done
                  echo "INFO:     serving on 0.0.0.0:8000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8000
              readinessProbe:
                httpGet:
                  path: /health
                  port: 8000
                periodSeconds: 2
              livenessProbe:
                httpGet:
                  path: /health
                  port: 8000
                periodSeconds: 2
                initialDelaySeconds: 5
                failureThreshold: 3
