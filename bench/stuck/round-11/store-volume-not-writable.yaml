url: https://github.com/nats-io/k8s/issues/48
root_cause: The chart's security context runs the server as a non-root user that cannot write to its root-owned data volume.
must:
  - permission|denied|(cannot|can't|may not|unable to|not allowed to) (write|create)|not writable|unwritable
  - security ?context|runAs|fsGroup|non-?root|\buid\b|\buser \d|\bowne[dr]|ownership|chown|as root
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: rill
    spec:
      selector:
        app: rill
      ports:
        - name: main
          port: 8222
      clusterIP: None
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: rill
    spec:
      serviceName: rill
      selector:
        matchLabels:
          app: rill
      template:
        metadata:
          labels:
            app: rill
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 1000
            runAsGroup: 1000
          initContainers:
            - name: layout
              image: busybox:stable
              command:
                - sh
                - -c
                - mkdir -p /store/@NS@
              securityContext:
                runAsUser: 0
                runAsGroup: 0
              volumeMounts:
                - name: store
                  mountPath: /store
          containers:
            - name: rill
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[1] [INF] Starting rill-server[rill] version 0.17.0"
                  echo "[1] [INF] Server id: q7Lw2ZkP0d"
                  echo "[1] [INF] Build commit: [not set]"
                  echo "[1] [INF] Reading the saved state"
                  echo "[1] [INF] Nothing to recover"
                  if ! err=`mkdir -p /data/rill/log 2>&1`; then
                    echo "[1] [INF] Stopping"
                    echo "[1] [FTL] Start-up failed: $err"
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8222 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8222
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8222
                periodSeconds: 2
              volumeMounts:
                - name: store
                  mountPath: /data/rill
                  subPath: '@NS@'
      volumeClaimTemplates:
        - metadata:
            name: store
          spec:
            accessModes:
              - ReadWriteOnce
            storageClassName: standard
            resources:
              requests:
                storage: 10Mi
