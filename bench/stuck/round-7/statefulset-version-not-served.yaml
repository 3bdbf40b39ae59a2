url: https://github.com/Yolean/kubernetes-kafka/issues/143
root_cause: The StatefulSet is written as apps/v1beta2, which this cluster does not serve; its apiVersion had to be one that the cluster has.
must:
  - v1beta2
  - StatefulSet
  - apiVersion|serve|apps/v1\b|no matches|removed
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: pen
    spec:
      clusterIP: None
      selector:
        app: pen
      ports:
        - name: main
          port: 2181
          targetPort: 2181
  - apiVersion: apps/v1beta2
    kind: StatefulSet
    metadata:
      name: pen
    spec:
      serviceName: pen
      selector:
        matchLabels:
          app: pen
      template:
        metadata:
          labels:
            app: pen
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: pen
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO bound to port 2181"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 2181 -h /tmp/www
              ports:
                - name: main
                  containerPort: 2181
              readinessProbe:
                tcpSocket:
                  port: 2181
                periodSeconds: 3
