# A stand-in for a database.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: database
spec:
  strategy: { type: Recreate }
  selector:
    matchLabels:
      app: database
  template:
    metadata:
      labels:
        app: database
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: server
          image: busybox:stable
          command: [sh, -c, 'date >> /data/index.html && exec httpd -f -p 8080 -h /data']
          envFrom:
            - secretRef: { name: login }
          volumeMounts:
            - { name: data, mountPath: /data }
          readinessProbe:
            httpGet: { port: 8080 }
            periodSeconds: 1
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: data }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: ${SIZE}
---
apiVersion: v1
kind: Service
metadata:
  name: database
spec:
  selector:
    app: database
  ports:
    - port: 80
      targetPort: 8080
