url: https://github.com/seaweedfs/seaweedfs-operator/pull/140
root_cause: The webhook Service selects on an app label that the operator's pods do not carry, so the custom resource cannot be admitted; the selector had to match the pods' labels.
must:
  - reef-operator-webhook
  - selector|selects|label
setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: reefs.reef.@NS@.example.com
    spec:
      group: reef.@NS@.example.com
      scope: Namespaced
      names:
        kind: Reef
        plural: reefs
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: reef-operator
    spec:
      selector:
        matchLabels:
          app.kubernetes.io/name: reef-operator
          app.kubernetes.io/instance: reef
      template:
        metadata:
          labels:
            app.kubernetes.io/name: reef-operator
            app.kubernetes.io/instance: reef
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: manager
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO setup: the manager starts"
                  echo "INFO webhook: path /mutate-reef registered"
                  echo "INFO webhook: serving on port 9443"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 9443 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9443
              readinessProbe:
                tcpSocket:
                  port: 9443
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: reef-operator-webhook
    spec:
      selector:
        app: reef-operator
      ports:
        - name: main
          port: 443
          targetPort: 9443
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata:
      name: reef-operator-@NS@
    webhooks:
      - name: mreef.example.com
        admissionReviewVersions:
          - v1
        sideEffects: None
        failurePolicy: Fail
        timeoutSeconds: 5
        namespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: '@NS@'
        clientConfig:
          service:
            name: reef-operator-webhook
            namespace: '@NS@'
            path: /mutate-reef
        rules:
          - apiGroups:
              - reef.@NS@.example.com
            apiVersions:
              - v1
            operations:
              - CREATE
              - UPDATE
            resources:
              - reefs
  - apiVersion: reef.@NS@.example.com/v1
    kind: Reef
    metadata:
      name: basic
      annotations:
        helm.sh/hook: post-install
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      masters: 1
      volumes: 1
