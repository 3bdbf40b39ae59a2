url: https://github.com/tektoncd/dashboard/issues/479
root_cause: A sidecar injector's webhook is still registered though its Service lattice-injector does not exist, so no pod can be created; the webhook had to be removed or the mesh restored.
must:
  - webhook
  - lattice-injector|inject\.lattice
  - not found|(does not|doesn.t|no longer) exist|missing|no (such )?Service|gone
setup:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata:
      name: '@NS@-lattice-sidecars'
    webhooks:
      - name: inject.lattice.example.com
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
            name: lattice-injector
            namespace: '@NS@-lattice'
            path: /inject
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
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: conveyor-board
    spec:
      selector:
        app: conveyor-board
      ports:
        - name: main
          port: 9097
          targetPort: 9097
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: conveyor-board
    spec:
      selector:
        matchLabels:
          app: conveyor-board
      template:
        metadata:
          labels:
            app: conveyor-board
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: board
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "The board is served on 9097"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9097 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9097
              readinessProbe:
                tcpSocket:
                  port: 9097
                periodSeconds: 3
