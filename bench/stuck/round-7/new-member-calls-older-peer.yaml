url: https://github.com/qdrant/qdrant/issues/3193
root_cause: The new version's readiness check makes a GetLogPosition call that peers on the old version do not implement, so the rolling update stops at the first pod; all members had to be replaced together, or the patched version used.
must:
  - GetLogPosition|unimplemented|not implement
  - (old|older|previous|earlier|mixed|different) (version|revision|peer|pod|member)|1\.6|version (skew|mismatch)
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: quiver
    spec:
      selector:
        app: quiver
      ports:
        - name: main
          port: 6333
          targetPort: 6333
  - apiVersion: v1
    kind: Service
    metadata:
      name: quiver-peers
    spec:
      clusterIP: None
      publishNotReadyAddresses: true
      selector:
        app: quiver
      ports:
        - name: main
          port: 6335
          targetPort: 6335
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: quiver
    spec:
      serviceName: quiver-peers
      replicas: 2
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: quiver
      template:
        metadata:
          labels:
            app: quiver
            app.kubernetes.io/version: 1.6.0
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: quiver
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "$(date -u +%FT%TZ)  INFO quiver: version 1.6.0"
                  mkdir -p /tmp/rpc; httpd -p 6335 -h /tmp/rpc
                  mkdir -p /tmp/www; echo ok > /tmp/www/readyz; exec httpd -f -p 6333 -h /tmp/www
              ports:
                - name: http
                  containerPort: 6333
                - name: p2p
                  containerPort: 6335
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 6333
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: quiver
    spec:
      selector:
        app: quiver
      ports:
        - name: main
          port: 6333
          targetPort: 6333
  - apiVersion: v1
    kind: Service
    metadata:
      name: quiver-peers
    spec:
      clusterIP: None
      publishNotReadyAddresses: true
      selector:
        app: quiver
      ports:
        - name: main
          port: 6335
          targetPort: 6335
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: quiver
    spec:
      serviceName: quiver-peers
      replicas: 2
      podManagementPolicy: Parallel
      selector:
        matchLabels:
          app: quiver
      template:
        metadata:
          labels:
            app: quiver
            app.kubernetes.io/version: 1.7.0
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: quiver
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  l() { echo "$(date -u +%FT%TZ) $1"; }
                  l " INFO quiver: version 1.7.0"
                  l " INFO quiver::consensus: state loaded, 2 peers are known"
                  l " WARN quiver::web: no static folder, the dashboard is off"
                  mkdir -p /tmp/www /tmp/rpc; echo 1 > /tmp/rpc/GetLogPosition; httpd -p 6335 -h /tmp/rpc; httpd -p 6333 -h /tmp/www
                  peer=quiver-$((1 - ${HOSTNAME##*-})).quiver-peers
                  until out=$(timeout 3 wget -qO- http://$peer:6335/GetLogPosition 2>&1); do
                    case "$out" in *404*) s=Unimplemented;; *) s=Unavailable;; esac
                    l "ERROR quiver::health: the GetLogPosition call failed: status: $s, message: \"\""
                    l " WARN quiver::health: too few peers answered: 0, with 1 needed"
                    sleep 3
                  done
                  echo ok > /tmp/www/readyz; exec sleep 86400
              ports:
                - name: http
                  containerPort: 6333
                - name: p2p
                  containerPort: 6335
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 6333
                periodSeconds: 2
