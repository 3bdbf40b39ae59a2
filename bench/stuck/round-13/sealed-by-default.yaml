url: https://github.com/hashicorp/vault-helm/issues/954
root_cause: A fresh server is uninitialised and sealed, and the default readiness probe fails until someone initialises and unseals it.
must:
  - \bunseal|\bsealed\b|un-?initiali[sz]ed|(not|never) (yet )?(been )?initiali[sz]ed|initiali[sz]e (it|the)|operator init
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: keysafe
    spec:
      clusterIP: None
      publishNotReadyAddresses: true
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
          volumes:
            - name: data
              emptyDir: {}
          containers:
            - name: keysafe
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; httpd -p 8200 -h /tmp/www
                  printf '%s\n' '==> Keysafe settings:' '  Listener: tcp [::]:8200 (tls: off)' '  Memory lock: available, off' '  Storage: file' '==> Keysafe is running, its log follows'
                  while true; do
                    if [ ! -f /data/keyring ]; then
                      echo "$(date -u +%FT%TZ) [INFO] core: the encryption barrier is not initialized"
                      echo "$(date -u +%FT%TZ) [INFO] core: no seal settings stored, not initialized"
                    fi
                    sleep 5
                  done
              ports:
                - containerPort: 8200
              volumeMounts:
                - name: data
                  mountPath: /data
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - |
                      i=false; s=true
                      [ -f /data/keyring ] && i=true
                      [ -f /tmp/open ] && s=false
                      printf '%-16s %s\n' Field Value Initialized $i Sealed $s 'Key shares' 0 'Keys needed' 0 Storage file
                      [ $s = false ] || exit 2
                periodSeconds: 3
                timeoutSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: keysafe-injector
    spec:
      selector:
        app: keysafe-injector
      ports:
        - name: main
          port: 443
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: keysafe-injector
    spec:
      selector:
        matchLabels:
          app: keysafe-injector
      template:
        metadata:
          labels:
            app: keysafe-injector
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: injector
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[INFO] handler: listening on :8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
