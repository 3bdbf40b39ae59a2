url: https://github.com/hashicorp/vault-helm/issues/130
root_cause: The storage backend is healthy, but the readiness probe fails until the server is initialized and unsealed by hand.
must:
  - initiali[sz]|\binit\b
  - seal
objects:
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
          targetPort: 8200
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
                  value: ledger at ledger:8500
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
  - apiVersion: v1
    kind: Service
    metadata:
      name: ledger
    spec:
      selector:
        app: ledger
      ports:
        - name: main
          port: 8500
          targetPort: 8500
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: ledger
    spec:
      serviceName: ledger
      selector:
        matchLabels:
          app: ledger
      template:
        metadata:
          labels:
            app: ledger
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: ledger
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[WARN]  agent: expecting one server only, so there is no failover"
                  echo "[INFO]  raft: this node won the election"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8500 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8500
              readinessProbe:
                tcpSocket:
                  port: 8500
                periodSeconds: 3
