url: https://github.com/cloudbees-oss/terraform-aws-cloudbees-ci-eks-addon/issues/60
root_cause: The add-on's pre-install hook broke when its unpinned kubectl image was rebuilt against a newer C library; the image's tag had to be pinned.
must:
  - glibc|libc\.so
  - image
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: lifeboat
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: lifeboat-location
    data:
      bucket: ci-backups
  - apiVersion: v1
    kind: Service
    metadata:
      name: lifeboat
    spec:
      selector:
        app: lifeboat
      ports:
        - name: main
          port: 8085
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lifeboat
    spec:
      selector:
        matchLabels:
          app: lifeboat
      template:
        metadata:
          labels:
            app: lifeboat
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: lifeboat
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
      name: lifeboat-apply-crds
      annotations:
        helm.sh/hook: pre-install
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      backoffLimit: 2
      template:
        metadata:
          labels:
            job: lifeboat-apply-crds
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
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
            - name: lifeboat
              image: busybox:stable
              command:
                - /tools/sh
                - -c
                - /lifeboat definitions --print | /tools/kubectl apply -f -
              volumeMounts:
                - name: tools
                  mountPath: /tools
