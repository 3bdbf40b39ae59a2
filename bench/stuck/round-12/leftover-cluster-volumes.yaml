url: https://github.com/elastic/helm-charts/issues/279
root_cause: The new search cluster picked up the volume claims of a removed one, whose saved state kept it from electing a leader; deleting the old claims fixed it.
must:
  - (stale|left-?\s?over|left (behind|from)|\bold(er)?\b|previous|earlier|prior|pre-?existing|existed before|predat|reus|removed|wipe|delete)[^.]{0,90}(pvc|claim|volume|\bdata\b|cluster state)|(pvc|claim|volume|\bdata\b|cluster state)[^.]{0,90}(stale|left-?\s?over|left (behind|from)|\bold(er)?\b|previous|earlier|prior|pre-?existing|existed before|predat|reused|removed)
setup:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data-seekwell-master-0
    spec:
      accessModes:
        - ReadWriteOnce
      storageClassName: standard
      resources:
        requests:
          storage: 10Mi
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data-seekwell-master-1
    spec:
      accessModes:
        - ReadWriteOnce
      storageClassName: standard
      resources:
        requests:
          storage: 10Mi
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: prepare
    spec:
      ttlSecondsAfterFinished: 5
      template:
        metadata:
          labels:
            app: prepare
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          volumes:
            - name: a
              persistentVolumeClaim:
                claimName: data-seekwell-master-0
            - name: b
              persistentVolumeClaim:
                claimName: data-seekwell-master-1
          containers:
            - name: prepare
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo 'ID=4be1c07a; VOTERS="4be1c07a 91d3f2e8 c65a0b1d"; EPOCH=7; VERSION=212' > /a/tmp; mv /a/tmp /a/state
                  echo 'ID=e20f77b3; VOTERS="e20f77b3 0a8c54d9 7f19be62"; EPOCH=3; VERSION=58' > /b/tmp; mv /b/tmp /b/state
                - prepare
              volumeMounts:
                - name: a
                  mountPath: /a
                - name: b
                  mountPath: /b
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: seekwell-master
    spec:
      selector:
        app: seekwell-master
      ports:
        - name: main
          port: 9300
      clusterIP: None
      publishNotReadyAddresses: true
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: seekwell-master
    spec:
      serviceName: seekwell-master
      replicas: 2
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
          app: seekwell-master
      template:
        metadata:
          labels:
            app: seekwell-master
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: seekwell
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  log() { echo "{\"level\":\"$1\",\"node\":\"$HOSTNAME\",\"message\":\"$2\"}"; }
                  log INFO "seekwell 7.4.0 starting, data path /data"
                  log WARN "the collector option in use is deprecated"
                  n=0; while [ ! -f /data/state ] && [ $n -lt 30 ]; do n=$((n+1)); sleep 1; done
                  ID=$(head -c 32 /dev/urandom | md5sum | cut -c1-8); VOTERS=$ID; EPOCH=0; VERSION=0
                  [ -f /data/state ] && . /data/state
                  mkdir -p /tmp/www; echo "$ID" > /tmp/www/id; httpd -p 9300 -h /tmp/www
                  log INFO "node id $ID, transport listening on 9300"
                  while :; do
                    seen=""; votes=0; all=0
                    for i in 0 1; do
                      p=$(timeout 3 wget -qO- "http://seekwell-master-$i.seekwell-master:9300/id" 2>/dev/null) && seen="$seen $p"
                    done
                    for v in $VOTERS; do all=$((all+1)); case "$seen" in *$v*) votes=$((votes+1));; esac; done
                    [ $((votes*2)) -gt $all ] && break
                    log WARN "no leader found or elected yet: a vote needs a majority of ids [$VOTERS], reached [${seen# }]; last known cluster state has term $EPOCH, version $VERSION"
                    log WARN "NodeNotConnected: no open connection to the target node"
                    log WARN "request /_cluster/health failed with 503: LeaderNotDiscovered"
                    sleep 4
                  done
                  log INFO "leader elected"; touch /tmp/green; exec sleep 86400
                - seekwell
              env:
                - name: CLUSTER_NAME
                  value: seekwell
                - name: INITIAL_LEADERS
                  value: seekwell-master-0,seekwell-master-1
              volumeMounts:
                - name: data
                  mountPath: /data
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - '[ -f /tmp/green ] || { echo "cluster health is not green yet"; exit 1; }'
                periodSeconds: 3
                timeoutSeconds: 3
