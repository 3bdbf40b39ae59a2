url: https://github.com/bitnami/charts/issues/5382
root_cause: The chart's own claim data-burrow-0 has no storage class and matches no volume; the chart had to be given the existing claim that the user had made for their volume.
must:
  - data-burrow-0|volumeClaimTemplate
  - storage ?class|existing ?claim|burrow-store|no (persistent ?)?volume
setup:
  - apiVersion: v1
    kind: PersistentVolume
    metadata:
      name: '@NS@-burrow'
    spec:
      storageClassName: '@NS@-local'
      capacity:
        storage: 8Gi
      accessModes:
        - ReadWriteOnce
      hostPath:
        path: /tmp/volumes/@NS@-burrow
        type: DirectoryOrCreate
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: burrow-store
    spec:
      storageClassName: '@NS@-local'
      accessModes:
        - ReadWriteOnce
      resources:
        requests:
          storage: 8Gi
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: burrow
    spec:
      selector:
        app: burrow
      ports:
        - name: main
          port: 5672
          targetPort: 5672
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: burrow
    spec:
      serviceName: burrow
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            storageClassName: ''
            accessModes:
              - ReadWriteOnce
            resources:
              requests:
                storage: 8Gi
      selector:
        matchLabels:
          app: burrow
      template:
        metadata:
          labels:
            app: burrow
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: broker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Burrow is accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5672 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5672
              readinessProbe:
                tcpSocket:
                  port: 5672
                periodSeconds: 3
              volumeMounts:
                - name: data
                  mountPath: /var/lib/burrow
