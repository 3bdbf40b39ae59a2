url: https://github.com/VictoriaMetrics/helm-charts/issues/2288
root_cause: The release creates custom resources that its own operator's webhook must admit before that operator is ready; the operator had to be installed first, or the webhook's failurePolicy set to Ignore.
must:
  - webhook
  - gauge-operator|operator
  - not (yet )?ready|before|first|same (release|chart)|failurePolicy|no (ready )?endpoints
setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: watchagents.@NS@.gauge.example.com
    spec:
      group: '@NS@.gauge.example.com'
      scope: Namespaced
      names:
        kind: WatchAgent
        plural: watchagents
        singular: watchagent
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: watchrules.@NS@.gauge.example.com
    spec:
      group: '@NS@.gauge.example.com'
      scope: Namespaced
      names:
        kind: WatchRule
        plural: watchrules
        singular: watchrule
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: watchstores.@NS@.gauge.example.com
    spec:
      group: '@NS@.gauge.example.com'
      scope: Namespaced
      names:
        kind: WatchStore
        plural: watchstores
        singular: watchstore
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: gauge-operator
    spec:
      selector:
        app: gauge-operator
      ports:
        - name: main
          port: 443
          targetPort: 9443
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: gauge-operator
    spec:
      selector:
        matchLabels:
          app: gauge-operator
      template:
        metadata:
          labels:
            app: gauge-operator
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: operator
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo '{"level":"info","logger":"setup","msg":"registering controllers"}'
                  sleep 12
                  echo '{"level":"info","logger":"webhook","msg":"serving","port":9443}'
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9443 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9443
              readinessProbe:
                tcpSocket:
                  port: 9443
                periodSeconds: 3
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: '@NS@-gauge-admission'
    webhooks:
      - name: checks.gauge.example.com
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
            name: gauge-operator
            namespace: '@NS@'
            path: /validate
            port: 443
        rules:
          - apiGroups:
              - '@NS@.gauge.example.com'
            apiVersions:
              - v1
            operations:
              - CREATE
              - UPDATE
            resources:
              - watchagents
              - watchrules
              - watchstores
  - apiVersion: '@NS@.gauge.example.com/v1'
    kind: WatchAgent
    metadata:
      name: gauge
    spec:
      interval: 20s
  - apiVersion: '@NS@.gauge.example.com/v1'
    kind: WatchRule
    metadata:
      name: gauge-nodes
    spec:
      group: nodes
  - apiVersion: '@NS@.gauge.example.com/v1'
    kind: WatchRule
    metadata:
      name: gauge-pods
    spec:
      group: pods
  - apiVersion: '@NS@.gauge.example.com/v1'
    kind: WatchRule
    metadata:
      name: gauge-storage
    spec:
      group: storage
  - apiVersion: '@NS@.gauge.example.com/v1'
    kind: WatchStore
    metadata:
      name: gauge
    spec:
      retention: 14d
