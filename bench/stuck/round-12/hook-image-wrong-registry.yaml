url: https://github.com/MicrosoftDocs/azure-docs/issues/86055
root_cause: The registry value given to the chart was not the address of the registry, so the pre-install hook could never pull its image.
must:
  - acmeregistry|registry
  - pull|resolve|no such host|wrong|incorrect|typo|misspel
objects:
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: portico-admission-create
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: portico-admission-create
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          nodeSelector:
            kubernetes.io/os: linux
          containers:
            - name: create
              image: acmeregistry.invalid/portico/webhook-certgen:v1.1.1
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "certificate stored"
                - create
  - apiVersion: v1
    kind: Service
    metadata:
      name: portico-controller
    spec:
      selector:
        app: portico-controller
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: portico-controller
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: portico-controller
      template:
        metadata:
          labels:
            app: portico-controller
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: controller
              image: acmeregistry.invalid/portico/controller:v1.0.4
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
                - controller
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
