url: https://github.com/deepflowio/deepflow-charts/issues/15
root_cause: An override of the persistence values dropped the volume mount from the init container, so the directory that it copies plugins into did not exist; the mount had to be put back.
must:
  - /var/lib/panelry
  - mount|volume
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: panelry
    spec:
      selector:
        app: panelry
      ports:
        - name: tcp-3000
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: panelry
    spec:
      selector:
        matchLabels:
          app: panelry
      template:
        metadata:
          labels:
            app: panelry
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: init-plugins
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/bundle/trace-panel /tmp/bundle/map-panel /tmp/bundle/column-source
                  cp -r /tmp/bundle/* /var/lib/panelry/
          volumes:
            - name: storage
              emptyDir: {}
          containers:
            - name: panelry
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=listening address=:3000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3000 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /
                  port: 3000
                periodSeconds: 3
              volumeMounts:
                - name: storage
                  mountPath: /var/lib/panelry
  - apiVersion: v1
    kind: Service
    metadata:
      name: flow-server
    spec:
      selector:
        app: flow-server
      ports:
        - name: tcp-20416
          port: 20416
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: flow-server
    spec:
      selector:
        matchLabels:
          app: flow-server
      template:
        metadata:
          labels:
            app: flow-server
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "querier is serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 20416 -h /tmp/www
              ports:
                - name: main
                  containerPort: 20416
              readinessProbe:
                tcpSocket:
                  port: 20416
                periodSeconds: 3
