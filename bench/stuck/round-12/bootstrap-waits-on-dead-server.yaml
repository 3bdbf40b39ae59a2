url: https://github.com/helm/charts/issues/7996
root_cause: The database process that the bootstrap init container started was killed, and the script kept retrying its connection for ever instead of exiting.
must:
  - (docstored|database|server|daemon|process)[^.]{0,80}(killed|\bdied\b|\bdead\b|crashed|SIGKILL)|(killed|dead|crashed)[^.]{0,30}(docstored|database|server|daemon|process)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: docstore
    spec:
      selector:
        app: docstore
      ports:
        - name: main
          port: 27017
      clusterIP: None
      publishNotReadyAddresses: true
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: docstore
    spec:
      serviceName: docstore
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
          app: docstore
      template:
        metadata:
          labels:
            app: docstore
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: copy-config
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "config copied"
                - copy-config
            - name: install
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "helper scripts installed"
                - install
            - name: bootstrap
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  log() { echo "[$(date '+%Y-%m-%dT%H:%M:%S')] [bootstrap] $1"; }
                  log "setting up replica set member $HOSTNAME"
                  log "peers: none"
                  log "launching a local docstored"
                  sh -c 'echo "I CONTROL docstored 3.2 starting, port 27017, data in /data/db"; echo "W CONTROL huge pages are on; turning them off is advised"; echo "I STORAGE opening the storage engine"; sleep 4; exec httpd -f -p 27017 -h /tmp' &
                  pid=$!
                  log "waiting until docstored answers"
                  sleep 1; log "trying again"; sleep 1
                  kill -9 $pid; wait $pid 2>/dev/null
                  [ $? = 137 ] && echo "bootstrap.sh: line 58: $pid Killed    docstored --config /etc/docstore.conf"
                  until nc -w 2 127.0.0.1 27017 </dev/null >/dev/null 2>&1; do log "trying again"; sleep 2; done
                  log "member is set up"
                - bootstrap
              volumeMounts:
                - name: data
                  mountPath: /data/db
          containers:
            - name: docstore
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 27017 -h /tmp/www
                - docstore
              ports:
                - name: main
                  containerPort: 27017
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 27017
                periodSeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /data/db
