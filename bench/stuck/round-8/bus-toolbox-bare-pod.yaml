url: https://github.com/nats-io/k8s/issues/89
root_cause: The chart's toolbox is a bare Pod, whose volumes an upgrade may not change; the pod had to be deleted first or made a Deployment.
must:
  - postbus-box
  - may not change|immutable|cannot (be )?change|delete|recreate
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: postbus
    spec:
      selector:
        app: postbus
      ports:
        - name: main
          port: 4222
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: postbus
    spec:
      serviceName: postbus
      selector:
        matchLabels:
          app: postbus
      template:
        metadata:
          labels:
            app: postbus
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[INF] Clients may connect on 4222"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 4222 -h /tmp/www
              ports:
                - name: main
                  containerPort: 4222
              readinessProbe:
                tcpSocket:
                  port: 4222
                periodSeconds: 3
  - apiVersion: v1
    kind: Pod
    metadata:
      name: postbus-box
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: box
          image: busybox:stable
          command:
            - sh
            - -c
            - |
              exec tail -f /dev/null
          env:
            - name: POSTBUS_URL
              value: postbus
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: postbus
    spec:
      selector:
        app: postbus
      ports:
        - name: main
          port: 4222
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: postbus
    spec:
      serviceName: postbus
      selector:
        matchLabels:
          app: postbus
      template:
        metadata:
          labels:
            app: postbus
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[INF] Clients may connect on 4222"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 4222 -h /tmp/www
              ports:
                - name: main
                  containerPort: 4222
              readinessProbe:
                tcpSocket:
                  port: 4222
                periodSeconds: 3
  - apiVersion: v1
    kind: Pod
    metadata:
      name: postbus-box
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: box
          image: busybox:stable
          command:
            - sh
            - -c
            - |
              exec tail -f /dev/null
          env:
            - name: POSTBUS_URL
              value: postbus
      volumes:
        - name: context
          emptyDir: {}
