url: https://github.com/vmware-tanzu/helm-charts/issues/550
root_cause: The install hook copies a shell from a floating tools image into the product's image, whose C library is too old for it; the tools image had to be pinned.
must:
  - glibc|libc\.so
  - image
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: keepsake
    spec:
      selector:
        app: keepsake
      ports:
        - name: main
          port: 8085
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: keepsake
    spec:
      selector:
        matchLabels:
          app: keepsake
      template:
        metadata:
          labels:
            app: keepsake
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: keepsake
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=backup server has started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8085 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8085
              readinessProbe:
                tcpSocket:
                  port: 8085
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: keepsake-apply-crds
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      backoffLimit: 3
      template:
        metadata:
          labels:
            job: keepsake-apply-crds
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          initContainers:
            - name: kubectl
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  cat > /tools/sh <<'BIN'
                  #!/bin/sh
                  echo "/tools/sh: /lib/x86_64-linux-gnu/libc.so.6: version \`GLIBC_2.36' not found (required by /tools/sh)" >&2
                  echo "/tools/sh: /lib/x86_64-linux-gnu/libc.so.6: version \`GLIBC_2.38' not found (required by /tools/sh)" >&2
                  exit 1
                  BIN
                  chmod +x /tools/sh
                  cp /tools/sh /tools/kubectl
              volumeMounts:
                - name: tools
                  mountPath: /tools
          volumes:
            - name: tools
              emptyDir: {}
          containers:
            - name: keepsake
              image: busybox:stable
              command:
                - /tools/sh
                - -c
                - /keepsake definitions --print | /tools/kubectl apply -f -
              volumeMounts:
                - name: tools
                  mountPath: /tools
