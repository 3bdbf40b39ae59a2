url: https://github.com/grafana/helm-charts/issues/615
root_cause: Enabling persistence adds an init container that runs as root, which the pod security policy forbids; the init container had to be disabled, or the policy loosened.
must:
  - \broot\b|runAsUser|uid 0
  - init ?container|own-data
  - polic|admission|denie|forbid
setup:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: gaugeboard-@NS@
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
        - expression: '!has(object.spec.initContainers) || object.spec.initContainers.all(c, !has(c.securityContext) || !has(c.securityContext.runAsUser) || c.securityContext.runAsUser != 0)'
          message: 'spec.initContainers[].securityContext.runAsUser: must not be 0'
          reason: Forbidden
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: gaugeboard-@NS@
    spec:
      policyName: gaugeboard-@NS@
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
      name: gaugeboard-admin-key
      annotations:
        helm.sh/hook: pre-install
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            job: gaugeboard-admin-key
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          securityContext:
            runAsUser: 472
          containers:
            - name: keygen
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "making the admin key"; sleep 4; echo done
  - apiVersion: v1
    kind: Service
    metadata:
      name: gaugeboard
    spec:
      selector:
        app: gaugeboard
      ports:
        - name: main
          port: 80
          targetPort: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: gaugeboard
    spec:
      selector:
        matchLabels:
          app: gaugeboard
      template:
        metadata:
          labels:
            app: gaugeboard
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 472
            runAsGroup: 472
            fsGroup: 472
          volumes:
            - name: storage
              emptyDir: {}
          initContainers:
            - name: own-data
              image: busybox:stable
              volumeMounts:
                - name: storage
                  mountPath: /var/lib/board
              command:
                - chown
                - -R
                - 472:472
                - /var/lib/board
              securityContext:
                runAsUser: 0
                runAsNonRoot: false
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "lvl=info msg=\"settings read\" file=/etc/board/board.ini"
                  echo "lvl=info msg=\"listening\" address=:3000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3000
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 2
              volumeMounts:
                - name: storage
                  mountPath: /var/lib/board
