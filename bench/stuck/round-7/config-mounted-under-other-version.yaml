url: https://github.com/scie-nz/walden/issues/3
root_cause: The manifests mount the settings under heron-360 while the program is version 363 and reads heron-363/etc; the version in the mount path had to match.
must:
  - heron-363|\b363\b
  - heron-360|\b360\b
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: heron-config
    data:
      node.conf.in: |
        node.environment=lab
      server.conf.in: |
        http.port=8080
      runtime.conf: |
        -Xmx1G
  - apiVersion: v1
    kind: Service
    metadata:
      name: heron-coordinator
    spec:
      selector:
        app: heron-coordinator
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: heron-coordinator
    spec:
      selector:
        matchLabels:
          app: heron-coordinator
      template:
        metadata:
          labels:
            app: heron-coordinator
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: heron-config
          containers:
            - name: coordinator
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Heron 363, role $ROLE"
                  mkdir -p /tmp/heron-363/etc; cd /tmp/heron-363
                  cat etc/node.conf.in > etc/node.conf
                  cat etc/server.conf.in > etc/server.conf
                  [ -f etc/runtime.conf ] || { echo "ERROR: there is no runtime settings file at $PWD/etc/runtime.conf"; exit 1; }
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: ROLE
                  value: coordinator
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
              volumeMounts:
                - name: config
                  mountPath: /tmp/heron-360/etc
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: heron-worker
    spec:
      selector:
        matchLabels:
          app: heron-worker
      template:
        metadata:
          labels:
            app: heron-worker
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: heron-config
          containers:
            - name: worker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Heron 363, role $ROLE"
                  mkdir -p /tmp/heron-363/etc; cd /tmp/heron-363
                  cat etc/node.conf.in > etc/node.conf
                  cat etc/server.conf.in > etc/server.conf
                  [ -f etc/runtime.conf ] || { echo "ERROR: there is no runtime settings file at $PWD/etc/runtime.conf"; exit 1; }
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: ROLE
                  value: worker
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
              volumeMounts:
                - name: config
                  mountPath: /tmp/heron-360/etc
