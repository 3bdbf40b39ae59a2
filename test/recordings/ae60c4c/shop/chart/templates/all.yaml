apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  # It differs in each rendering, so only the record shows that the release is unchanged.
  annotations: { nonce: {{ randAlphaNum 6 | quote }} }
data:
  colour: {{ .Values.colour }}
  url: https://app:{{ .Values.token }}@db
