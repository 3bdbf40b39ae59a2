url: https://github.com/bluedotimpact/bluedot/pull/1202
root_cause: The gateway's required pod anti-affinity keeps its new pod off the only node, where the old pod still runs; the rule had to be removed.
must:
  - gateway
  - anti-?affinity
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: logwell-gateway
    spec:
      selector:
        app: logwell-gateway
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: logwell-gateway
    spec:
      replicas: 1
      strategy:
        type: RollingUpdate
      selector:
        matchLabels:
          app: logwell-gateway
      template:
        metadata:
          labels:
            app: logwell-gateway
          annotations:
            checksum/config: 4ac2d8
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[notice] starting the worker processes"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector:
                    matchLabels:
                      app: logwell-gateway
                  topologyKey: kubernetes.io/hostname
  - apiVersion: v1
    kind: Service
    metadata:
      name: logwell
    spec:
      selector:
        app: logwell
      ports:
        - name: main
          port: 3100
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: logwell
    spec:
      serviceName: logwell
      selector:
        matchLabels:
          app: logwell
      template:
        metadata:
          labels:
            app: logwell
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: logwell
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=listening port=3100"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3100 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3100
              readinessProbe:
                tcpSocket:
                  port: 3100
                periodSeconds: 3
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: logwell-gateway
    spec:
      selector:
        app: logwell-gateway
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: logwell-gateway
    spec:
      replicas: 1
      strategy:
        type: RollingUpdate
      selector:
        matchLabels:
          app: logwell-gateway
      template:
        metadata:
          labels:
            app: logwell-gateway
          annotations:
            checksum/config: b71e09
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[notice] starting the worker processes"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector:
                    matchLabels:
                      app: logwell-gateway
                  topologyKey: kubernetes.io/hostname
  - apiVersion: v1
    kind: Service
    metadata:
      name: logwell
    spec:
      selector:
        app: logwell
      ports:
        - name: main
          port: 3100
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: logwell
    spec:
      serviceName: logwell
      selector:
        matchLabels:
          app: logwell
      template:
        metadata:
          labels:
            app: logwell
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: logwell
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=listening port=3100"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3100 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3100
              readinessProbe:
                tcpSocket:
                  port: 3100
                periodSeconds: 3
