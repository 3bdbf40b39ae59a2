url: https://github.com/bugfest/tor-controller/issues/11
root_cause: The manager binary was compiled for a different CPU architecture than the node's, so it cannot be executed; the image had to be rebuilt for that architecture.
must:
  - architecture|\barch\b|multi-?arch|arm64|amd64|aarch64|x86|platform|(another|different|wrong|other) (kind of |type of )?(cpu|processor)
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: shallot-manager-config
    data:
      manager.yaml: |
        health:
          address: ":8081"
        leaderElection: true
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shallot-controller
    spec:
      selector:
        matchLabels:
          app: shallot-controller
      template:
        metadata:
          labels:
            app: shallot-controller
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: unpack
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo f0VMRgIBAQAAAAAAAAAAAAIAFgABAAAAeABAAAAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAEAAOAABAAAAAAAAAA== | base64 -d > /app/manager
                  chmod 755 /app/manager
              volumeMounts:
                - name: app
                  mountPath: /app
          volumes:
            - name: app
              emptyDir: {}
            - name: config
              configMap:
                name: shallot-manager-config
          containers:
            - name: manager
              image: busybox:stable
              command:
                - /app/manager
              args:
                - --config=/etc/shallot/manager.yaml
              volumeMounts:
                - name: app
                  mountPath: /app
                - name: config
                  mountPath: /etc/shallot
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 8081
                periodSeconds: 2
            - name: auth-proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "I0530 proxy.go:190] no certificate given, making a self-signed one"
                  echo "I0530 proxy.go:318] serving on 0.0.0.0:8443"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8443 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8443
              readinessProbe:
                tcpSocket:
                  port: 8443
                periodSeconds: 2
