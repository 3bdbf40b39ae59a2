url: https://github.com/hashicorp/consul-helm/issues/322
root_cause: The three servers have a required anti-affinity per node and the cluster has one node, so two stay Pending and no leader is elected.
must:
  - anti[- ]?affinity|(one|1) (pod|server|replica) (per|on each|to a) node|(different|separate|distinct) nodes
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: roster-server
    spec:
      clusterIP: None
      publishNotReadyAddresses: true
      selector:
        app: roster-server
      ports:
        - name: main
          port: 8300
          targetPort: 8300
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: roster-server
    spec:
      serviceName: roster-server
      replicas: 3
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: roster-server
      template:
        metadata:
          labels:
            app: roster-server
        spec:
          terminationGracePeriodSeconds: 1
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector:
                    matchLabels:
                      app: roster-server
                  topologyKey: kubernetes.io/hostname
          containers:
            - name: roster
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; httpd -p 8300 -h /tmp/www
                  echo "==> Roster agent is up in server mode, bootstrap needs 3 servers"
                  while true; do
                    n=0
                    for i in 0 1 2; do timeout 2 nc -w 1 roster-server-$i.roster-server.@NS@.svc.cluster.local 8300 </dev/null >/dev/null 2>&1 && n=$((n+1)); done
                    if [ $n -ge 3 ]; then echo roster-server-0 > /tmp/www/leader; else
                      echo "$(date '+%Y/%m/%d %T') [ERR] agent: could not sync state: the cluster has no leader"; fi
                    sleep 4
                  done
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - |
                      test -s /tmp/www/leader
                periodSeconds: 3
                timeoutSeconds: 3
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: roster
    spec:
      selector:
        matchLabels:
          app: roster
      template:
        metadata:
          labels:
            app: roster
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: roster
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www
                  echo "==> Roster agent is up in client mode"
                  while true; do
                    timeout 3 wget -q -O /tmp/www/leader http://roster-server.@NS@.svc.cluster.local:8300/leader 2>/dev/null ||
                      echo "$(date '+%Y/%m/%d %T') [ERR] agent: position update failed: RPC to roster-server:8300: the cluster has no leader"
                    sleep 4
                  done
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - |
                      test -s /tmp/www/leader
                periodSeconds: 3
                timeoutSeconds: 3
