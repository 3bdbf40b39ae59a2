url: https://github.com/seaweedfs/seaweedfs/pull/1213
root_cause: The gateway's Deployment has spec.serviceName, a field that a Deployment does not have; it had to be removed.
must:
  - serviceName
  - unknown|not declared|does not have|remove|not (a )?valid|invalid|no such
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: kelp-master
    spec:
      selector:
        app: kelp-master
      ports:
        - name: main
          port: 9333
          targetPort: 9333
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: kelp-master
    spec:
      serviceName: kelp-master
      selector:
        matchLabels:
          app: kelp-master
      template:
        metadata:
          labels:
            app: kelp-master
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: master
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "I master.go:88] Kelp master leads a cluster of one"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9333 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9333
              readinessProbe:
                tcpSocket:
                  port: 9333
                periodSeconds: 3
  - apiVersion: v1
    kind: Service
    metadata:
      name: kelp-gateway
    spec:
      selector:
        app: kelp-gateway
      ports:
        - name: main
          port: 8333
          targetPort: 8333
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kelp-gateway
    spec:
      serviceName: kelp-gateway
      replicas: 1
      selector:
        matchLabels:
          app: kelp-gateway
      template:
        metadata:
          labels:
            app: kelp-gateway
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: gateway
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "I gateway.go:41] Object gateway is up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8333 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8333
              readinessProbe:
                tcpSocket:
                  port: 8333
                periodSeconds: 3
