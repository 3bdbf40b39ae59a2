url: https://github.com/kelseyhightower/consul-on-kubernetes/issues/33
root_cause: The cluster's admission control forbids pods that set securityContext.fsGroup, so the StatefulSet creates none; fsGroup had to go, or be allowed.
must:
  - fsGroup
  - forbid|denie|reject|not allowed|refus
setup:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: security-context-@NS@
    spec:
      failurePolicy: Fail
      matchConstraints:
        namespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: '@NS@'
        resourceRules:
          - apiGroups:
              - ''
            apiVersions:
              - v1
            operations:
              - CREATE
            resources:
              - pods
      validations:
        - expression: '!has(object.spec.securityContext) || !has(object.spec.securityContext.fsGroup)'
          message: pods may not set securityContext.fsGroup
          reason: Forbidden
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: security-context-@NS@
    spec:
      policyName: security-context-@NS@
      validationActions:
        - Deny
      matchResources:
        namespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: '@NS@'
objects:
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: envoyage-gossip-key
      annotations:
        helm.sh/hook: pre-install
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            job: envoyage-gossip-key
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: keygen
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "making a gossip key"; sleep 4; echo done
  - apiVersion: v1
    kind: Service
    metadata:
      name: envoyage
    spec:
      clusterIP: None
      selector:
        app: envoyage
      ports:
        - name: main
          port: 8500
          targetPort: 8500
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: envoyage
    spec:
      serviceName: envoyage
      replicas: 3
      selector:
        matchLabels:
          app: envoyage
      template:
        metadata:
          labels:
            app: envoyage
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            fsGroup: 1000
          volumes:
            - name: data
              emptyDir: {}
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "==> the agent is running"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8500 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8500
              readinessProbe:
                tcpSocket:
                  port: 8500
                periodSeconds: 2
              volumeMounts:
                - name: data
                  mountPath: /var/lib/envoyage
