# A stand-in for an ingress controller.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels:
    market/provides: gateway
spec:
  selector:
    matchLabels:
      app: gateway
  template:
    metadata:
      labels:
        app: gateway
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: server
          image: busybox:stable
          command: [sh, -c, 'echo "gateway on $HOSTNAME" > /tmp/index.html && exec httpd -f -p 8080 -h /tmp']
          readinessProbe:
            httpGet: { port: 8080 }
            periodSeconds: 1
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector:
    app: gateway
  ports:
    - port: 80
      targetPort: 8080
