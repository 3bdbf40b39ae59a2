apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: { app: {{ .Release.Name }} }
  template:
    metadata:
      labels: { app: {{ .Release.Name }} }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: busybox:stable
          env:
            - name: TITLE
              value: {{ .Values.title | quote }}
            - name: DATABASE_HOST
              value: {{ .Values.databaseHost | quote }}
          envFrom:
            - secretRef: { name: login }
          command: [sh, -c, 'echo "$TITLE" > /tmp/index.html && exec httpd -f -p 8080 -h /tmp']
          resources:
            requests: { memory: {{ .Values.memory }} }
          readinessProbe:
            httpGet: { port: 8080 }
            periodSeconds: 1
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  selector: { app: {{ .Release.Name }} }
  ports:
    - port: 80
      targetPort: 8080
