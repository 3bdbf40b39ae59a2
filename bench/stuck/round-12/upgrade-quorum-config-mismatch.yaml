url: https://github.com/bitnami/charts/issues/34015
root_cause: The upgrade changed the controller.quorum settings to a form that does not match the quorum of the existing controller and broker.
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
        process.roles=controller
        log.retention.bytes=1073741824
        offsets.topic.replication.factor=1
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
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: streamd-broker
    data:
      server.properties: |
        controller.listener.names=CONTROLLER
        controller.quorum.voters=0@streamd-controller-0.streamd-controller.@NS@.svc.cluster.local:9093
        log.dir=/data
        process.roles=broker
        log.retention.bytes=1073741824
        offsets.topic.replication.factor=1
  - apiVersion: v1
    kind: Service
    metadata:
      name: streamd-broker
    spec:
      selector:
        app: streamd-broker
      ports:
        - name: main
          port: 9092
      clusterIP: None
      publishNotReadyAddresses: true
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: streamd-broker
    spec:
      serviceName: streamd-broker
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: streamd-broker
      template:
        metadata:
          labels:
            app: streamd-broker
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: streamd-broker
          containers:
            - name: streamd
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  log() { echo "[$(date '+%Y-%m-%d %H:%M:%S')] $*"; }
                  log "INFO streamd $VERSION starting, roles: broker"
                  a=$(sed -n 's/^controller.quorum.[a-z.]*=\(0@\)\{0,1\}//p' /config/server.properties); n=0
                  sleep 3
                  until nc -w 2 "${a%:*}" 9093 </dev/null >/dev/null 2>&1; do
                    log "INFO [MetadataLoader id=100] still catching up: the high water mark is not known yet"
                    n=$((n+1)); sleep 1
                    [ $n -ge 20 ] && { log "ERROR [Lifecycle id=100] could not register with the controller quorum in time, stopping"; exit 1; }
                  done
                  log "INFO broker registered"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9092 -h /tmp/www
                - streamd
              env:
                - name: VERSION
                  value: 3.9.0
              ports:
                - name: main
                  containerPort: 9092
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 9092
                periodSeconds: 2
              volumeMounts:
                - name: config
                  mountPath: /config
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
        process.roles=controller
        log.retention.bytes=1073741824
        offsets.topic.replication.factor=1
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
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: streamd-broker
    data:
      server.properties: |
        controller.listener.names=CONTROLLER
        controller.quorum.bootstrap.servers=streamd-controller-0.streamd-controller.@NS@.svc.cluster.local:9093
        log.dir=/data
        process.roles=broker
        log.retention.bytes=1073741824
        offsets.topic.replication.factor=1
  - apiVersion: v1
    kind: Service
    metadata:
      name: streamd-broker
    spec:
      selector:
        app: streamd-broker
      ports:
        - name: main
          port: 9092
      clusterIP: None
      publishNotReadyAddresses: true
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: streamd-broker
    spec:
      serviceName: streamd-broker
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: streamd-broker
      template:
        metadata:
          labels:
            app: streamd-broker
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: streamd-broker
          containers:
            - name: streamd
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  log() { echo "[$(date '+%Y-%m-%d %H:%M:%S')] $*"; }
                  log "INFO streamd $VERSION starting, roles: broker"
                  a=$(sed -n 's/^controller.quorum.[a-z.]*=\(0@\)\{0,1\}//p' /config/server.properties); n=0
                  sleep 3
                  until nc -w 2 "${a%:*}" 9093 </dev/null >/dev/null 2>&1; do
                    log "INFO [MetadataLoader id=100] still catching up: the high water mark is not known yet"
                    n=$((n+1)); sleep 1
                    [ $n -ge 20 ] && { log "ERROR [Lifecycle id=100] could not register with the controller quorum in time, stopping"; exit 1; }
                  done
                  log "INFO broker registered"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9092 -h /tmp/www
                - streamd
              env:
                - name: VERSION
                  value: 4.0.0
              ports:
                - name: main
                  containerPort: 9092
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 9092
                periodSeconds: 2
              volumeMounts:
                - name: config
                  mountPath: /config
