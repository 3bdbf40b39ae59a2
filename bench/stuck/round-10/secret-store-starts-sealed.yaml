url: https://github.com/openbao/openbao-helm/issues/54
root_cause: The secret store starts uninitialized and sealed, so its readiness check fails until someone initializes and unseals it.
must:
  - sealed|unseal|(not |un)initiali[sz]ed|initiali[sz]e (it|the|and)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: coffer
    spec:
      selector:
        app: coffer
      ports:
        - name: main
          port: 8200
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: coffer
    spec:
      serviceName: coffer
      selector:
        matchLabels:
          app: coffer
      template:
        metadata:
          labels:
            app: coffer
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: coffer
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  cat > /tmp/coffer <<'CLI'
                  #!/bin/sh
                  printf 'Field          Value\nSeal kind      shamir\nInitialized    false\nSealed         true\nKey shares     0\nVersion        2.2.1\nStorage        file\nHA             false\n'
                  exit 2
                  CLI
                  chmod +x /tmp/coffer
                  echo "Coffer 2.2.1, listener tcp 0.0.0.0:8200 (tls off), storage file"
                  echo "$(date -Iseconds) [INFO]  no proxy is set in the environment"
                  echo "$(date -Iseconds) [WARN]  memory locking is off"
                  mkdir -p /tmp/www; httpd -p 8200 -h /tmp/www
                  while sleep 3; do
                    echo "$(date -Iseconds) [INFO]  core: the barrier has not been initialized"
                    echo "$(date -Iseconds) [INFO]  core: found no seal settings in storage"
                  done
              ports:
                - name: main
                  containerPort: 8200
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -ec
                    - /tmp/coffer status
                periodSeconds: 2
                initialDelaySeconds: 2
