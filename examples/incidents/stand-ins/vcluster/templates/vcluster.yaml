apiVersion: v1
kind: Secret
metadata: { name: vc-{{ .Release.Name }} }
data: { config: {{ b64enc .Values.kubeconfig }} }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: {{ .Release.Name }} }
spec:
  selector:
    matchLabels: { app: vcluster }
  template:
    metadata:
      labels: { app: vcluster }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: syncer
          image: node:slim
          command:
            - node
            - --eval
            - |
              require('http').createServer((request, response) => {
                if ({{ .Values.healthy }}) response.end();
                else console.log(`${request.url}: waiting for the inner API server`);
              }).listen(8443);
          readinessProbe:
            httpGet: { path: /readyz, port: 8443 }
            periodSeconds: 2
