url: https://github.com/kubernetes-sigs/headlamp/pull/4094
root_cause: The plugin sidecar installs its tool globally, into a directory that its non-root user cannot write; it had to run the tool without a global install.
must:
  - /usr/local/lib
  - permission|EACCES|cannot write|not writable
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: lantern
    spec:
      selector:
        app: lantern
      ports:
        - name: tcp-4466
          port: 4466
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lantern
    spec:
      selector:
        matchLabels:
          app: lantern
      template:
        metadata:
          labels:
            app: lantern
        spec:
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsUser: 100
            runAsGroup: 101
            runAsNonRoot: true
          volumes:
            - name: plugins
              emptyDir: {}
          containers:
            - name: lantern
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "listening on :4466"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 4466 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /
                  port: 4466
                periodSeconds: 3
              volumeMounts:
                - name: plugins
                  mountPath: /plugins
            - name: lantern-plugin
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Setting up the plugin tool..."
                  echo "pkg warn deprecated walkdir@7.2.3: this version is no longer supported"
                  if ! mkdir -p /usr/local/lib/node_modules/@lantern 2>/dev/null; then
                    echo "pkg error code EACCES"
                    echo "pkg error syscall mkdir"
                    echo "pkg error Error: EACCES: permission denied, mkdir '/usr/local/lib/node_modules/@lantern'"
                    echo "pkg error     at async Installer.place (lib/install.js:624:7)"
                    echo "pkg error The full log is in /tmp/pkg-cache/debug-0.log"
                    exit 243
                  fi
                  while true; do sleep 5; done
              volumeMounts:
                - name: plugins
                  mountPath: /plugins
