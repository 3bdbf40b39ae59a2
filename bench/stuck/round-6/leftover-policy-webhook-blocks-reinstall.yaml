url: https://github.com/open-policy-agent/gatekeeper/issues/1887
root_cause: A fail-closed ValidatingWebhookConfiguration outlived the deleted install and points at a Service that is gone, which blocks the reinstall; it had to be deleted.
must:
  - doorman-validating|check-labels\.doorman
  - delet|remov|left|stale|not found|missing|does not exist|doesn't exist|no such|absent|not (been )?(installed|created|served)
setup:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: doorman-validating-@NS@
    webhooks:
      - name: check-labels.doorman.example.com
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
            name: doorman-webhook
            namespace: '@NS@'
            path: /v1/labels
        rules:
          - apiGroups:
              - apps
            apiVersions:
              - v1
            operations:
              - CREATE
              - UPDATE
            resources:
              - deployments
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: doorman
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: doorman-config
    data:
      exempt: none
  - apiVersion: v1
    kind: Service
    metadata:
      name: doorman-metrics
    spec:
      selector:
        app: doorman
      ports:
        - name: tcp-8888
          port: 8888
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: doorman
    spec:
      selector:
        matchLabels:
          app: doorman
      template:
        metadata:
          labels:
            app: doorman
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: doorman
          containers:
            - name: manager
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8888 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /
                  port: 8888
                periodSeconds: 3
