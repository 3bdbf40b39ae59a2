url: https://github.com/hashicorp/consul-helm/issues/563
root_cause: The three servers have a required anti-affinity that allows one per node, and the cluster has too few nodes, so the rest stay Pending and no leader is elected.
must:
  - anti-?\s?affinity|(one|1) (server |pod |replica )?(per|on each|to a) node|(different|separate|distinct|own) nodes?
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: tribune-server
    spec:
      clusterIP: None
      publishNotReadyAddresses: true
      selector:
        app: tribune-server
      ports:
        - name: main
          port: 8500
          targetPort: 8500
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tribune-server
    spec:
      replicas: 3
      podManagementPolicy: Parallel
      serviceName: tribune-server
      selector:
        matchLabels:
          app: tribune-server
      template:
        metadata:
          labels:
            app: tribune-server
        spec:
          terminationGracePeriodSeconds: 1
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector:
                    matchLabels:
                      app: tribune-server
                  topologyKey: kubernetes.io/hostname
          containers:
            - name: tribune
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; : > /tmp/www/leader; httpd -p 8500 -h /tmp/www
                  echo "==> Tribune agent 1.8.1 is running in server mode"
                  echo "[WARN]  agent: bootstrap needs $EXPECT servers"
                  while :; do
                    seen=0
                    for i in 0 1 2; do
                      if nc -w 2 tribune-server-$i.tribune-server 8500 </dev/null 2>/dev/null; then seen=`expr $seen + 1`
                      else echo "[WARN]  agent.gossip: could not resolve tribune-server-$i.tribune-server.@NS@.svc: no such host"; fi
                    done
                    if [ $seen -ge $EXPECT ]; then echo tribune-server-0:8300 > /tmp/www/leader
                    else echo '[ERROR] agent.sync: remote state not synced: error="the cluster has no leader"'; fi
                    sleep 4
                  done
              env:
                - name: EXPECT
                  value: '3'
              ports:
                - name: main
                  containerPort: 8500
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - timeout 3 wget -q -O - http://127.0.0.1:8500/leader 2>/dev/null | grep -q .
                periodSeconds: 3
                timeoutSeconds: 4
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: tribune
    spec:
      selector:
        matchLabels:
          app: tribune
      template:
        metadata:
          labels:
            app: tribune
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: tribune
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; : > /tmp/www/leader; httpd -p 8500 -h /tmp/www
                  echo "==> Tribune agent 1.8.1 is running in client mode"
                  while :; do
                    timeout 3 wget -q -O - http://tribune-server:8500/leader > /tmp/www/leader 2>/dev/null
                    [ -s /tmp/www/leader ] || echo '[ERROR] agent.client: call to server failed: error="the cluster has no leader"'
                    sleep 4
                  done
              ports:
                - name: main
                  containerPort: 8500
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - timeout 3 wget -q -O - http://127.0.0.1:8500/leader 2>/dev/null | grep -q .
                periodSeconds: 3
                timeoutSeconds: 4
