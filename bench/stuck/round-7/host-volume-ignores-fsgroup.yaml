url: https://github.com/bitnami/charts/issues/6557
root_cause: The broker runs as user 1001 and may not write to its root-owned host volume at /srv/warren/tables, where fsGroup has no effect; the chart's init container that sets the volume's permissions had to be turned on.
must:
  - /srv/warren|volume
  - permission|owne[dr]|chown|writ
setup:
  - apiVersion: v1
    kind: PersistentVolume
    metadata:
      name: '@NS@-warren'
    spec:
      storageClassName: '@NS@-local'
      capacity:
        storage: 8Gi
      accessModes:
        - ReadWriteOnce
      hostPath:
        path: /tmp/volumes/@NS@-warren
        type: DirectoryOrCreate
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: warren
    spec:
      selector:
        app: warren
      ports:
        - name: main
          port: 5672
          targetPort: 5672
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: warren
    spec:
      serviceName: warren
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
          app: warren
      template:
        metadata:
          labels:
            app: warren
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 1001
            fsGroup: 1001
          containers:
            - name: broker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  l() { echo "warren $(date +%T) $1"; }
                  l "Welcome to the packaged Warren container"
                  l "INFO  ==> Checking the WARREN_* settings"
                  l "INFO  ==> Preparing the node"
                  mkdir -p /srv/warren/tables/node@$HOSTNAME || exit 1
                  l "INFO  ==> Starting the broker"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5672 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5672
              readinessProbe:
                tcpSocket:
                  port: 5672
                periodSeconds: 3
              volumeMounts:
                - name: data
                  mountPath: /srv/warren/tables
