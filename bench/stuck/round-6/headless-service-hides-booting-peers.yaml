url: https://github.com/emqx/emqx/pull/5646
root_cause: Brokers must reach each other while they boot, but the headless Service publishes only ready pods; publishNotReadyAddresses had to be set.
must:
  - publishNotReadyAddresses
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: wirebus-headless
    spec:
      clusterIP: None
      selector:
        app: wirebus
      ports:
        - name: tcp-4370
          port: 4370
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: wirebus
    spec:
      serviceName: wirebus-headless
      replicas: 2
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: wirebus
      template:
        metadata:
          labels:
            app: wirebus
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: broker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/dist; httpd -p 4370 -h /tmp/dist
                  echo "cluster.discovery = dns"
                  echo "Starting node bus@$HOSTNAME.wirebus-headless.@NS@.svc.cluster.local"
                  for i in 0 1; do
                    peer=wirebus-$i.wirebus-headless.@NS@.svc.cluster.local
                    [ "wirebus-$i" = "$HOSTNAME" ] && continue
                    until nc -w 2 $peer 4370 </dev/null 2>/dev/null; do echo "$(date -u +%FT%T) [warning] still waiting for tables held by bus@$peer"; sleep 3; done
                  done
                  echo "WireBus has started"
                  mkdir -p /tmp/www; mkdir -p /tmp/www/; echo ok > /tmp/www/status; echo ok > /tmp/www/index.html; exec httpd -f -p 8081 -h /tmp/www
              ports:
                - name: dist
                  containerPort: 4370
                - name: mgmt
                  containerPort: 8081
              readinessProbe:
                httpGet:
                  path: /status
                  port: 8081
                periodSeconds: 3
