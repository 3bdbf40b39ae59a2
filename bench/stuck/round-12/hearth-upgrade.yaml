url: https://github.com/helm/charts/issues/13346
root_cause: The init container clones the repository at every pod start, and the clone fails once the persistent volume holds the files of the first one.
must:
  - (not|n't|non)[- ]?(an )?empty|already (exists?|has|holds|contains|cloned|populated|there)|left ?over|(previous|earlier|existing|first) (clone|checkout|files|data|content)|idempotent
  - clon|/config|repo-sync
first:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: hearth
    spec:
      storageClassName: standard
      accessModes:
        - ReadWriteOnce
      resources:
        requests:
          storage: 10Mi
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: hearth-repo
    data:
      configuration.yaml: |
        frontend:
        history:
  - apiVersion: v1
    kind: Service
    metadata:
      name: hearth
    spec:
      selector:
        app: hearth
      ports:
        - name: http
          port: 8123
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hearth
    spec:
      selector:
        matchLabels:
          app: hearth
      template:
        metadata:
          labels:
            app: hearth
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: repo-sync
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  if [ -n "`ls -A /config`" ]; then echo "fatal: will not clone into '/config': that path exists and is not empty" >&2; exit 128; fi
                  echo "Cloning to '/config'"; cp /origin/configuration.yaml /config/; mkdir /config/.repo
              volumeMounts:
                - name: config
                  mountPath: /config
                - name: origin
                  mountPath: /origin
          volumes:
            - name: config
              persistentVolumeClaim:
                claimName: hearth
            - name: origin
              configMap:
                name: hearth-repo
          containers:
            - name: hearth
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO hearth is up on port 8123"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8123 -h /tmp/www
              env:
                - name: TZ
                  value: UTC
              volumeMounts:
                - name: config
                  mountPath: /config
              ports:
                - name: http
                  containerPort: 8123
              readinessProbe:
                tcpSocket:
                  port: 8123
                periodSeconds: 2
      strategy:
        type: Recreate
objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: hearth
    spec:
      storageClassName: standard
      accessModes:
        - ReadWriteOnce
      resources:
        requests:
          storage: 10Mi
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: hearth-repo
    data:
      configuration.yaml: |
        frontend:
        history:
  - apiVersion: v1
    kind: Service
    metadata:
      name: hearth
    spec:
      selector:
        app: hearth
      ports:
        - name: http
          port: 8123
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hearth
    spec:
      selector:
        matchLabels:
          app: hearth
      template:
        metadata:
          labels:
            app: hearth
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: repo-sync
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  if [ -n "`ls -A /config`" ]; then echo "fatal: will not clone into '/config': that path exists and is not empty" >&2; exit 128; fi
                  echo "Cloning to '/config'"; cp /origin/configuration.yaml /config/; mkdir /config/.repo
              volumeMounts:
                - name: config
                  mountPath: /config
                - name: origin
                  mountPath: /origin
          volumes:
            - name: config
              persistentVolumeClaim:
                claimName: hearth
            - name: origin
              configMap:
                name: hearth-repo
          containers:
            - name: hearth
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO hearth is up on port 8123"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8123 -h /tmp/www
              env:
                - name: TZ
                  value: Europe/Berlin
              volumeMounts:
                - name: config
                  mountPath: /config
              ports:
                - name: http
                  containerPort: 8123
              readinessProbe:
                tcpSocket:
                  port: 8123
                periodSeconds: 2
      strategy:
        type: Recreate
