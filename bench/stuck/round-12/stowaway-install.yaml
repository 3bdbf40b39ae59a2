url: https://github.com/aws-ia/terraform-aws-eks-blueprints-addons/issues/361
root_cause: The hook job runs a shell copied from a helper image that has moved to a newer glibc than the main image has; pinning the helper image to an older tag fixes it.
must:
  - libc|C library
  - version|GLIBC_2|newer|older|too old|mismatch|incompatible
objects:
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: stowaway-update-types
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      template:
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          initContainers:
            - name: kubetool
              image: node:slim
              command:
                - sh
                - -c
                - |
                  cat > /tmp/sh <<'END'
                  #!/bin/sh
                  lib=/lib/x86_64-linux-gnu/libc.so.6
                  for v in GLIBC_2.53 GLIBC_2.54; do
                    grep -qs $v $lib || { echo "/tmp/sh: needs version '$v' of $lib, which was not found" >&2; bad=1; }
                  done
                  [ -z "$bad" ] && exec /bin/sh "$@"
                  exit 1
                  END
                  chmod 755 /tmp/sh
              volumeMounts:
                - name: tools
                  mountPath: /tmp
          containers:
            - name: stowaway
              image: busybox:stable
              command:
                - /tmp/sh
              args:
                - -c
                - echo applied
              volumeMounts:
                - name: tools
                  mountPath: /tmp
          volumes:
            - name: tools
              emptyDir: {}
  - apiVersion: v1
    kind: Service
    metadata:
      name: stowaway
    spec:
      selector:
        app: stowaway
      ports:
        - name: http
          port: 8085
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: stowaway
    spec:
      selector:
        matchLabels:
          app: stowaway
      template:
        metadata:
          labels:
            app: stowaway
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: stowaway
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo 'level=info msg="server started"'
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8085 -h /tmp/www
              ports:
                - name: http
                  containerPort: 8085
              readinessProbe:
                tcpSocket:
                  port: 8085
                periodSeconds: 2
