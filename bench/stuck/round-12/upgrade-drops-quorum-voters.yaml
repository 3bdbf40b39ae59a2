url: https://github.com/bitnami/charts/issues/32637
root_cause: The new chart dropped controller.quorum.voters from the config, which the existing data still needs; putting the line back fixed it.
must:
  - voters|quorum\.bootstrap|bootstrap\.servers|(static|dynamic) (controller )?quorum|quorum (config\w*|settings?)[^.]{0,60}(chang|mismatch|replac|remov|differ)|(chang|replac|remov)\w*.{0,50}quorum (config|setting)
first:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: streamd-controller
    data:
      server.properties: |
        controller.listener.names=CONTROLLER
        controller.quorum.voters=0@streamd-controller-0.streamd-controller.@NS@.svc.cluster.local:9093
        log.dir=/data
        process.roles=controller,broker
  - apiVersion: v1
    kind: Service
    metadata:
      name: streamd-controller
    spec:
      selector:
        app: streamd-controller
      ports:
        - name: main
          port: 9093
      clusterIP: None
      publishNotReadyAddresses: true
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: streamd-controller
    spec:
      serviceName: streamd-controller
      podManagementPolicy: Parallel
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes:
              - ReadWriteOnce
            storageClassName: standard
            resources:
              requests:
                storage: 10Mi
      selector:
        matchLabels:
          app: streamd-controller
      template:
        metadata:
          labels:
            app: streamd-controller
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: streamd-controller
          containers:
            - name: streamd
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  log() { echo "[$(date '+%Y-%m-%d %H:%M:%S')] $*"; }
                  log "INFO streamd $VERSION starting, roles: $(sed -n 's/^process.roles=//p' /config/server.properties)"
                  if [ -f /data/format ]; then log "INFO storage is already formatted"; else
                    log "INFO formatting storage"; sed -n 's/^controller.quorum.\([a-z]*\).*/\1/p' /config/server.properties > /data/format
                  fi
                  if ! grep -q "^controller.quorum.$(cat /data/format)" /config/server.properties; then
                    for i in 1 2 3 4 5 6; do log "INFO [MetadataLoader id=0] still catching up: the high water mark is not known yet"; sleep 1; done
                    log "ERROR [Lifecycle id=0] could not register with the controller quorum in time, stopping"
                    log "INFO [Lifecycle id=0] event queue closed"; exit 1
                  fi
                  log "INFO [Raft id=0] became leader"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9093 -h /tmp/www
                - streamd
              env:
                - name: VERSION
                  value: 3.9.0
              ports:
                - name: main
                  containerPort: 9093
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 9093
                periodSeconds: 2
              volumeMounts:
                - name: config
                  mountPath: /config
                - name: data
                  mountPath: /data
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: streamd-controller
    data:
      server.properties: |
        controller.listener.names=CONTROLLER
        controller.quorum.bootstrap.servers=streamd-controller-0.streamd-controller.@NS@.svc.cluster.local:9093
        log.dir=/data
        process.roles=controller,broker
  - apiVersion: v1
    kind: Service
    metadata:
      name: streamd-controller
    spec:
      selector:
        app: streamd-controller
      ports:
        - name: main
          port: 9093
      clusterIP: None
      publishNotReadyAddresses: true
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: streamd-controller
    spec:
      serviceName: streamd-controller
      podManagementPolicy: Parallel
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes:
              - ReadWriteOnce
            storageClassName: standard
            resources:
              requests:
                storage: 10Mi
      selector:
        matchLabels:
          app: streamd-controller
      template:
        metadata:
          labels:
            app: streamd-controller
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: streamd-controller
          containers:
            - name: streamd
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  log() { echo "[$(date '+%Y-%m-%d %H:%M:%S')] $*"; }
                  log "INFO streamd $VERSION starting, roles: $(sed -n 's/^process.roles=//p' /config/server.properties)"
                  if [ -f /data/format ]; then log "INFO storage is already formatted"; else
                    log "INFO formatting storage"; sed -n 's/^controller.quorum.\([a-z]*\).*/\1/p' /config/server.properties > /data/format
                  fi
                  if ! grep -q "^controller.quorum.$(cat /data/format)" /config/server.properties; then
                    for i in 1 2 3 4 5 6; do log "INFO [MetadataLoader id=0] still catching up: the high water mark is not known yet"; sleep 1; done
                    log "ERROR [Lifecycle id=0] could not register with the controller quorum in time, stopping"
                    log "INFO [Lifecycle id=0] event queue closed"; exit 1
                  fi
                  log "INFO [Raft id=0] became leader"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9093 -h /tmp/www
                - streamd
              env:
                - name: VERSION
                  value: 4.0.0
              ports:
                - name: main
                  containerPort: 9093
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 9093
                periodSeconds: 2
              volumeMounts:
                - name: config
                  mountPath: /config
                - name: data
                  mountPath: /data
