{{- range $name, $events := .Values.hooks }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  annotations:
    helm.sh/hook: {{ $events | quote }}
    {{- if eq $name "post" }}
    helm.sh/hook-delete-policy: hook-succeeded
    {{- end }}
spec:
  backoffLimit: 0
  template: { spec: { restartPolicy: Never, containers: [{ name: main, image: example.com/job:1 }] } }
{{- end }}
