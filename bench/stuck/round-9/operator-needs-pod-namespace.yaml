url: https://github.com/Azure/azure-service-operator/issues/1327
root_cause: The newer operator image needs the POD_NAMESPACE environment variable, which the chart's Deployment does not set; it had to be added.
must:
  - POD_NAMESPACE
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: skylink-operator
    spec:
      selector:
        matchLabels:
          app: skylink-operator
      template:
        metadata:
          labels:
            app: skylink-operator
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: manager
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "$(date -Iseconds) INFO metrics: listening on 127.0.0.1:8080"
                  echo "$(date -Iseconds) INFO setup: no vault is named, secrets are kept in the cluster"
                  if [ -z "$POD_NAMESPACE" ]; then
                    echo "$(date -Iseconds) ERROR setup: settings could not be read {\"error\": \"no value for POD_NAMESPACE\"}"
                    echo "main.main"
                    echo "        /src/main.go:104"
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8081 -h /tmp/www
              env:
                - name: CLOUD_ENV
                  value: public
                - name: USE_MANAGED_IDENTITY
                  value: '0'
              ports:
                - name: main
                  containerPort: 8081
              readinessProbe:
                tcpSocket:
                  port: 8081
                periodSeconds: 2
