url: https://github.com/bank-vaults/bank-vaults/issues/743
root_cause: The pod webhook has failurePolicy Fail, is registered before its server exists and covers its own namespace, so it refuses the very pods that would serve it.
must:
  - webhook
  - \bown\b|itself|\bself\b|deadlock|circular|cycle|chicken|failure ?policy|exclud|exempt|(namespace|object) ?selector|(that|which) (would )?(serves?|backs?) (it|the webhook)
objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata:
      name: envfill-@NS@
      annotations:
        helm.sh/hook: pre-install
        helm.sh/hook-weight: '0'
    webhooks:
      - name: pods.envfill.example.com
        admissionReviewVersions:
          - v1
        sideEffects: None
        failurePolicy: Fail
        timeoutSeconds: 3
        namespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: '@NS@'
        clientConfig:
          service:
            name: envfill
            namespace: '@NS@'
            path: /pods
            port: 443
        rules:
          - apiGroups:
              - ''
            apiVersions:
              - v1
            operations:
              - CREATE
            resources:
              - pods
            scope: Namespaced
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: envfill
      annotations:
        helm.sh/hook: pre-install
        helm.sh/hook-weight: '1'
  - apiVersion: v1
    kind: Service
    metadata:
      name: envfill
    spec:
      selector:
        app: envfill
      ports:
        - name: main
          port: 443
          targetPort: 8443
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: envfill
    spec:
      selector:
        matchLabels:
          app: envfill
      template:
        metadata:
          labels:
            app: envfill
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: envfill
          containers:
            - name: envfill
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=listening addr=:8443"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8443 -h /tmp/www
              ports:
                - containerPort: 8443
              readinessProbe:
                tcpSocket:
                  port: 8443
                periodSeconds: 2
