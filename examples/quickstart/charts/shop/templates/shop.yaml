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
            - name: GREETING
              value: {{ .Values.greeting | quote }}
            - name: DATABASE_URL
              value: {{ required "databaseUrl is required" .Values.databaseUrl | quote }}
          command:
            - sh
            - -c
            - echo "$GREETING. The database is at $DATABASE_URL" > /tmp/index.html && exec httpd -f -p 8080 -h /tmp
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
