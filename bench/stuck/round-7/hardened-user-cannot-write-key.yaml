url: https://github.com/guerzon/vaultwarden/issues/120
root_cause: The server runs as user 1001 and has no permission to write its key to the root-owned volume at /data; an init container had to change the volume's owner.
must:
  - /data|volume
  - permission|owne[dr]|chown|fsGroup
setup:
  - apiVersion: v1
    kind: PersistentVolume
    metadata:
      name: '@NS@-lockbox'
    spec:
      storageClassName: '@NS@-local'
      capacity:
        storage: 8Gi
      accessModes:
        - ReadWriteOnce
      hostPath:
        path: /tmp/volumes/@NS@-lockbox
        type: DirectoryOrCreate
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: lockbox
    spec:
      selector:
        app: lockbox
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: lockbox
    spec:
      serviceName: lockbox
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            storageClassName: '@NS@-local'
            accessModes:
              - ReadWriteOnce
            resources:
              requests:
                storage: 8Gi
      selector:
        matchLabels:
          app: lockbox
      template:
        metadata:
          labels:
            app: lockbox
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: lockbox
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "+------------------------------------+"; echo "|  Lockbox 1.32, a community server  |"; echo "+------------------------------------+"
                  echo "[INFO] There is no .env file; using the environment"
                  if ! touch "$DATA_DIR/signing.pem" 2>/dev/null; then
                    echo "[$(date '+%F %T')][lockbox][ERROR] The signing key could not be made"
                    echo 'Cause: Io(Os { code: 13, kind: PermissionDenied })'
                    exit 1
                  fi
                  mkdir -p "$DATA_DIR/www"; exec httpd -f -p 8080 -h "$DATA_DIR/www"
              env:
                - name: DATA_DIR
                  value: /data
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
              volumeMounts:
                - name: data
                  mountPath: /data
              securityContext:
                runAsUser: 1001
                runAsGroup: 1001
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop:
                    - ALL
