{{- $name := .Release.Name }}
apiVersion: v1
kind: Secret
metadata: { name: {{ $name }} }
stringData:
  password: {{ randAlphaNum 20 | quote }}
  token: {{ .Values.token | default "none" | quote }}
  {{- if .Values.extra }}
  extra: present
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: { name: {{ $name }} }
data:
  colour: {{ .Values.colour }}
  {{- if .Values.extra }}
  extra: present
  {{- end }}
{{- if .Values.web }}
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: {{ $name }} }
spec:
  replicas: 1
  selector: { matchLabels: { app: {{ $name }} } }
  template:
    metadata: { labels: { app: {{ $name }} } }
    spec:
      containers:
        - name: main
          image: example.com/web:1
          resources: { limits: { cpu: 0.5, memory: 1024Mi }, requests: { cpu: 0.01, memory: 1Mi } }
          {{- if .Values.sloppy }}
          imagePulPolicy: Always
          {{- end }}
          env:
            - { name: MODE, value: first }
            {{- if .Values.sloppy }}
            - { name: MODE, value: second }
            {{- end }}
            {{- if .Values.extra }}
            - { name: EXTRA, value: present }
            {{- end }}
{{- end }}
{{- if .Values.data }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: {{ $name }} }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 0.5Gi } } }
---
apiVersion: example.com/v1
kind: Gadget
metadata: { name: {{ $name }} }
spec: { size: 1 }
---
apiVersion: batch/v1
kind: Job
metadata: { name: {{ $name }}-once }
spec:
  ttlSecondsAfterFinished: 1
  template: { spec: { restartPolicy: Never, containers: [{ name: main, image: example.com/job:1 }] } }
{{- end }}
