url: https://github.com/grafana/loki/issues/306
root_cause: Persistence is on, but the claim has no storage class and no volume fits it; a class had to be set or persistence turned off.
must:
  - logwell
  - storage ?class
objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: logwell
    spec:
      storageClassName: ''
      accessModes:
        - ReadWriteOnce
      resources:
        requests:
          storage: 10Gi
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
    kind: Deployment
    metadata:
      name: logwell
    spec:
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
              volumeMounts:
                - name: storage
                  mountPath: /data
              readinessProbe:
                tcpSocket:
                  port: 3100
                periodSeconds: 3
          volumes:
            - name: storage
              persistentVolumeClaim:
                claimName: logwell
