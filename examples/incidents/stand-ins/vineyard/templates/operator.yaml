apiVersion: stand-in.example.com/v1
kind: Certificate
metadata:
  name: vineyard-webhook
  annotations: { helm.sh/hook: post-install }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: vineyard }
spec:
  selector:
    matchLabels: { app: vineyard }
  template:
    metadata:
      labels: { app: vineyard }
    spec:
      terminationGracePeriodSeconds: 1
      volumes: [{ name: tls, secret: { secretName: vineyard-webhook } }]
      containers:
        - name: manager
          image: busybox:stable
          command: [sleep, '3600']
          volumeMounts: [{ name: tls, mountPath: /tls }]
