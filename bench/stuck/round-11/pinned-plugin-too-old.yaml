url: https://github.com/jenkinsci/helm-charts/issues/520
root_cause: The plugin list pins one plugin at a version older than a dependency of another plugin requires, so the init container refuses to install them.
must:
  - settings-as-text|plugin
  - 1\.55|older|too old|outdated|newer|(version|dependency) (conflict|mismatch)|incompatible
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: buildhub
    data:
      plugins.txt: |
        cluster-agents:1.30.11
        pipelines:2.6
        scm:4.10.0
        settings-as-text:1.54
  - apiVersion: v1
    kind: Service
    metadata:
      name: buildhub
    spec:
      selector:
        app: buildhub
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: buildhub
    spec:
      serviceName: buildhub
      replicas: 1
      selector:
        matchLabels:
          app: buildhub
      template:
        metadata:
          labels:
            app: buildhub
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: init
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "turning off the first-run guide"
                  echo "fetching plugins"
                  have=$(sed -n 's/^settings-as-text:1[.]//p' /config/plugins.txt)
                  if [ "$have" -lt 55 ]; then
                    echo "scm:4.10.0 needs settings-as-text:1.55 (through keyring:1055), yet the plugin list asks for the earlier settings-as-text:1.$have" >&2
                    exit 1
                  fi
                  echo "plugins are in place"
              volumeMounts:
                - name: config
                  mountPath: /config
          volumes:
            - name: config
              configMap:
                name: buildhub
          containers:
            - name: buildhub
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "buildhub: fully started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
