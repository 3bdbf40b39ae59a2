url: https://github.com/bitnami/charts/issues/7283
root_cause: The start script takes any other pod's address as proof of a master and asks the sentinels for it, but no pod is up yet, so the pods wait for each other; it had to ask for the master and become one when there is none.
must:
  - sentinel|26379|start-node
  - each other|one another|itself|own pods?|circular|deadlock|no master|assum
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: ember-scripts
    data:
      start-node.sh: |
        #!/bin/sh
        l() { echo " $(date +%T) INFO  ==> $1"; }
        l "Preparing $HOSTNAME"
        sleep 8
        others=$(nslookup -type=a "$PEERS" 2>/dev/null | awk '/^Name:/ { n = 1 } n && /^Address/ { print $2 }' | grep -vcxF "$(hostname -i)")
        if [ "$others" -gt 0 ]; then
          l "running: ember-cli -h $SERVICE -p 26379 sentinel primary-of main"
          timeout 3 nc -w 2 "$SERVICE" 26379 </dev/null || { echo "Unable to reach Ember at $SERVICE:26379: Connection refused"; exit 1; }
          l "Starting as a replica"
        else
          l "Starting as the master"
        fi
        mkdir -p /tmp/www; httpd -p 26379 -h /tmp/www; exec httpd -f -p 6379 -h /tmp/www
  - apiVersion: v1
    kind: Service
    metadata:
      name: ember
    spec:
      selector:
        app: ember
      ports:
        - name: main
          port: 26379
          targetPort: 26379
  - apiVersion: v1
    kind: Service
    metadata:
      name: ember-peers
    spec:
      clusterIP: None
      publishNotReadyAddresses: true
      selector:
        app: ember
      ports:
        - name: main
          port: 6379
          targetPort: 6379
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: ember
    spec:
      serviceName: ember-peers
      replicas: 3
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: ember
      template:
        metadata:
          labels:
            app: ember
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: scripts
              configMap:
                name: ember-scripts
          containers:
            - name: node
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  exec sh /scripts/start-node.sh
              env:
                - name: PEERS
                  value: ember-peers.@NS@.svc.cluster.local
                - name: SERVICE
                  value: ember.@NS@.svc.cluster.local
              ports:
                - name: data
                  containerPort: 6379
                - name: sentinel
                  containerPort: 26379
              readinessProbe:
                tcpSocket:
                  port: 6379
                periodSeconds: 3
              volumeMounts:
                - name: scripts
                  mountPath: /scripts
