url: https://github.com/vmware-tanzu/helm-charts/issues/552
root_cause: The post-upgrade hook runs a shell copied from a rebuilt tools image, which needs a newer C library than the product's image has; the tools image had to be pinned.
must:
  - glibc|libc\.so
  - image
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: attic
    spec:
      selector:
        app: attic
      ports:
        - name: main
          port: 8085
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: attic
    spec:
      selector:
        matchLabels:
          app: attic
      template:
        metadata:
          labels:
            app: attic
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: attic
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=backup server has started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8085 -h /tmp/www
              env:
                - name: BACKUP_TTL
                  value: 720h
              ports:
                - name: main
                  containerPort: 8085
              readinessProbe:
                tcpSocket:
                  port: 8085
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: attic
    spec:
      selector:
        app: attic
      ports:
        - name: main
          port: 8085
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: attic
    spec:
      selector:
        matchLabels:
          app: attic
      template:
        metadata:
          labels:
            app: attic
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: attic
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=backup server has started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8085 -h /tmp/www
              env:
                - name: BACKUP_TTL
                  value: 240h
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
      name: attic-apply-crds
      annotations:
        helm.sh/hook: post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      backoffLimit: 1
      template:
        metadata:
          labels:
            job: attic-apply-crds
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
            - name: attic
              image: busybox:stable
              command:
                - /tools/sh
                - -c
                - /attic definitions --print | /tools/kubectl apply -f -
              volumeMounts:
                - name: tools
                  mountPath: /tools
