url: https://github.com/hashicorp/vault-helm/issues/17
root_cause: The server is ready only once someone has initialized and unsealed it, which the chart does not do; that had to be done by hand.
must:
  - initiali[sz]|\binit\b
  - seal
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: strongroom
    spec:
      selector:
        app: strongroom
      ports:
        - name: main
          port: 8200
          targetPort: 8200
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: strongroom
    spec:
      serviceName: strongroom
      selector:
        matchLabels:
          app: strongroom
      template:
        metadata:
          labels:
            app: strongroom
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "==> Strongroom settings"; echo "      Listener: tcp 0.0.0.0:8200 (tls off)"; echo "       Storage: $STORAGE"; echo "   Memory lock: off"; echo "==> Strongroom is running; the log follows"
                  mkdir -p /tmp/www; printf 'Field Value\n----- -----\nSeal kind split-key\nInitialized false\nSealed true\nKey shares 0\nKeys needed 0\n' > /tmp/www/state
                  httpd -p 8200 -h /tmp/www
                  echo "$(date -u +%FT%TZ) [INFO]  proxy settings: none"
                  while sleep 3; do echo "$(date -u +%FT%TZ) [INFO]  core: no seal settings are stored, the store has not been initialized"; done
              env:
                - name: STORAGE
                  value: file
              ports:
                - name: main
                  containerPort: 8200
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - timeout 2 wget -qO- http://127.0.0.1:8200/state | tee /tmp/state; grep -q "Sealed false" /tmp/state || exit 2
                periodSeconds: 3
                timeoutSeconds: 3
                failureThreshold: 2
