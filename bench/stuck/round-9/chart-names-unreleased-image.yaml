url: https://github.com/seaweedfs/seaweedfs/issues/8282
root_cause: The chart's default image tag names a version that was never published; a released tag or chart version had to be used.
must:
  - kelpstore:4\.10
  - pull
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: kelpstore-master
    spec:
      clusterIP: None
      selector:
        app: kelpstore-master
      ports:
        - name: main
          port: 9333
          targetPort: 9333
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: kelpstore-master
    spec:
      serviceName: kelpstore-master
      replicas: 1
      selector:
        matchLabels:
          app: kelpstore-master
      template:
        metadata:
          labels:
            app: kelpstore-master
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: master
              image: 127.0.0.1:1/kelpstore/kelpstore:4.10
              command:
                - sh
                - -c
                - |
                  echo "master starts"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 9333 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9333
              readinessProbe:
                tcpSocket:
                  port: 9333
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: kelpstore-s3
    spec:
      selector:
        app: kelpstore-s3
      ports:
        - name: main
          port: 8333
          targetPort: 8333
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kelpstore-s3
    spec:
      selector:
        matchLabels:
          app: kelpstore-s3
      template:
        metadata:
          labels:
            app: kelpstore-s3
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: s3
              image: 127.0.0.1:1/kelpstore/kelpstore:4.10
              command:
                - sh
                - -c
                - |
                  echo "gateway starts"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8333 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8333
              readinessProbe:
                tcpSocket:
                  port: 8333
                periodSeconds: 2
