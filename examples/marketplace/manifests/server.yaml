# A stand-in for a real server.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${NAME}
  labels:
    market/provides: ${NAME}
spec:
  selector:
    matchLabels:
      app: ${NAME}
  template:
    metadata:
      labels:
        app: ${NAME}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: server
          image: busybox:stable
          command: [sh, -c, 'echo "$NAME on $HOSTNAME" > /tmp/index.html && exec httpd -f -p 8080 -h /tmp']
          readinessProbe:
            httpGet: { port: 8080 }
            periodSeconds: 1
---
apiVersion: v1
kind: Service
metadata:
  name: ${NAME}
spec:
  selector:
    app: ${NAME}
  ports:
    - port: 80
      targetPort: 8080
