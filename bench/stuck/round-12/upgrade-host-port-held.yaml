url: https://github.com/airbytehq/abctl/pull/87
root_cause: On a one-node cluster the old controller pod keeps its host port during the rolling update, so the new pod can never be scheduled.
must:
  - host ?-?port|28471|free ports?
  - \bold(er)?\b|previous|earlier|existing|Recreate|maxSurge|maxUnavailable|rolling|(running|current) pod
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: doorway-controller
    spec:
      selector:
        app: doorway-controller
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: doorway-controller
    spec:
      selector:
        matchLabels:
          app: doorway-controller
      template:
        metadata:
          labels:
            app: doorway-controller
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: controller
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "doorway controller $RELEASE started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
                - controller
              env:
                - name: RELEASE
                  value: 1.11.1
              ports:
                - name: main
                  containerPort: 8080
                  hostPort: 28471
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: doorway-controller
    spec:
      selector:
        app: doorway-controller
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: doorway-controller
    spec:
      selector:
        matchLabels:
          app: doorway-controller
      template:
        metadata:
          labels:
            app: doorway-controller
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: controller
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "doorway controller $RELEASE started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
                - controller
              env:
                - name: RELEASE
                  value: 1.11.2
              ports:
                - name: main
                  containerPort: 8080
                  hostPort: 28471
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
