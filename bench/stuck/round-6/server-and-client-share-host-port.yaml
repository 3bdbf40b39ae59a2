url: https://github.com/hashicorp/consul-helm/issues/668
root_cause: After the upgrade the servers and the client agents ask for the same host port, so they cannot share a node; one of the ports had to change.
must:
  - '28301'
  - host ?port|free ports
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: roster-server
    spec:
      clusterIP: None
      selector:
        app: roster-server
      ports:
        - name: tcp-8500
          port: 8500
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: roster-server
    spec:
      serviceName: roster-server
      selector:
        matchLabels:
          app: roster-server
      template:
        metadata:
          labels:
            app: roster-server
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: agent
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[INFO] agent: started in server mode"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8500 -h /tmp/www
              ports:
                - name: http
                  containerPort: 8500
                - name: gossip
                  containerPort: 8301
                  hostPort: 28301
              readinessProbe:
                httpGet:
                  path: /
                  port: 8500
                periodSeconds: 3
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: roster-client
    spec:
      selector:
        matchLabels:
          app: roster-client
      template:
        metadata:
          labels:
            app: roster-client
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: agent
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[INFO] agent: started in client mode"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8500 -h /tmp/www
              ports:
                - name: http
                  containerPort: 8500
                - name: gossip
                  containerPort: 8301
                  hostPort: 28301
              readinessProbe:
                httpGet:
                  path: /
                  port: 8500
                periodSeconds: 3
