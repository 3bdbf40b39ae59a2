# A stand-in for a database: it takes two seconds to start, and then answers on its port.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: database
spec:
  selector:
    matchLabels: { app: database }
  template:
    metadata:
      labels: { app: database }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: database
          image: busybox:stable
          command: [sh, -c, 'sleep 2 && echo ok > /tmp/index.html && exec httpd -f -p 5432 -h /tmp']
          readinessProbe:
            httpGet: { port: 5432 }
            periodSeconds: 1
---
apiVersion: v1
kind: Service
metadata:
  name: database
spec:
  selector: { app: database }
  ports:
    - port: 5432
