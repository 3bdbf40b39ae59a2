url: https://github.com/helm/charts/pull/8767
root_cause: Brokers must reach their peers before they are ready, but the headless Service hutch-discovery lists only ready pods; it had to publish not-ready addresses (publishNotReadyAddresses).
must:
  - hutch-discovery|headless
  - publishNotReadyAddresses|tolerate-unready|(only|no) ready (pods|endpoints|addresses)|(not.?ready|unready) (addresses|endpoints)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: hutch
    spec:
      selector:
        app: hutch
      ports:
        - name: main
          port: 5672
          targetPort: 5672
  - apiVersion: v1
    kind: Service
    metadata:
      name: hutch-discovery
    spec:
      clusterIP: None
      selector:
        app: hutch
      ports:
        - name: main
          port: 4369
          targetPort: 4369
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: hutch
    spec:
      serviceName: hutch-discovery
      replicas: 2
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: hutch
      template:
        metadata:
          labels:
            app: hutch
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: broker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  l() { echo "$(date '+%F %T') [$1] <0.241.0> $2"; }
                  l info "Starting Hutch 3.7.8 as hutch@$HOSTNAME.$DISCOVERY"
                  l warning "The open file limit is below the advised value"
                  mkdir -p /tmp/peer; httpd -p 4369 -h /tmp/peer
                  for i in 0 1; do
                    p=hutch-$i.$DISCOVERY; [ hutch-$i = "$HOSTNAME" ] && continue
                    until timeout 3 nc -w 2 $p 4369 </dev/null 2>/dev/null; do l warning "No contact with node hutch@$p"; l info "Waiting for the shared tables to be synchronized"; sleep 3; done
                  done
                  l info "Startup is complete"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5672 -h /tmp/www
              env:
                - name: DISCOVERY
                  value: hutch-discovery.@NS@.svc.cluster.local
              ports:
                - name: amqp
                  containerPort: 5672
                - name: peer
                  containerPort: 4369
              readinessProbe:
                tcpSocket:
                  port: 5672
                periodSeconds: 3
