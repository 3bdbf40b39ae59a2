{{- $name := printf "%s-%s" .Release.Namespace .Release.Name }}
{{- $tls := genSelfSignedCert "stand-in" nil (list (printf "%s.%s.svc" .Release.Name .Release.Namespace)) 365 }}
apiVersion: v1
kind: ServiceAccount
metadata: { name: {{ .Release.Name }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: {{ $name }} }
rules:
  - apiGroups: [stand-in.example.com, kataconfiguration.openshift.io, machineconfiguration.openshift.io]
    resources: ['*']
    verbs: [list, create, patch]
  - { apiGroups: ['', apps], resources: [secrets, daemonsets], verbs: [create, patch] }
  - { apiGroups: [''], resources: [configmaps], verbs: [list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: {{ $name }} }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }} }
subjects: [{ kind: ServiceAccount, name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }} }]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels: { stand-in: {{ .Values.role }} }
spec:
  selector:
    matchLabels: { app: {{ .Release.Name }} }
  template:
    metadata:
      labels: { app: {{ .Release.Name }} }
    spec:
      serviceAccountName: {{ .Release.Name }}
      containers:
        - name: controller
          image: node:slim
          command: [node, --input-type=module, --eval, {{ .Files.Get "controller.js" | toJson }}]
          env:
            - { name: ROLE, value: {{ .Values.role }} }
            - { name: NAMESPACE, value: {{ .Release.Namespace }} }
            - { name: NODE_EXTRA_CA_CERTS, value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt }
            - { name: CERT, value: {{ toJson $tls.Cert }} }
            - { name: KEY, value: {{ toJson $tls.Key }} }
{{- if eq .Values.role "certificates" }}
---
apiVersion: v1
kind: Service
metadata: { name: {{ .Release.Name }} }
spec:
  selector: { app: {{ .Release.Name }} }
  ports: [{ port: 443, targetPort: 8443 }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: {{ $name }} }
webhooks:
  - name: certificates.stand-in.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 2
    clientConfig:
      service: { name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }} }
      caBundle: {{ b64enc $tls.Cert }}
    rules: [{ apiGroups: [stand-in.example.com], apiVersions: [v1], operations: [CREATE], resources: [certificates] }]
{{- end }}
