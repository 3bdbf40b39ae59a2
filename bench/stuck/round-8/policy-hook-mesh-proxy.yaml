url: https://github.com/kyverno/kyverno/issues/9780
root_cause: The post-upgrade hook's work is done, but a mesh sidecar keeps its pod running, so the Job never completes; injection had to be turned off for the hook.
must:
  - mesh-proxy|sidecar
  - still run|keeps|never (exits|ends|completes|finishes)|does not (exit|end|stop)
first:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: rulegate
    spec:
      selector:
        matchLabels:
          app: rulegate
      template:
        metadata:
          labels:
            app: rulegate
          annotations:
            app-version: 1.10.3
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: controller
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INF the policy controller is running"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9443 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9443
              readinessProbe:
                tcpSocket:
                  port: 9443
                periodSeconds: 3
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: rulegate
    spec:
      selector:
        matchLabels:
          app: rulegate
      template:
        metadata:
          labels:
            app: rulegate
          annotations:
            app-version: 1.11.4
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: controller
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INF the policy controller is running"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 9443 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9443
              readinessProbe:
                tcpSocket:
                  port: 9443
                periodSeconds: 3
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: rulegate-post-upgrade
      annotations:
        helm.sh/hook: post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      backoffLimit: 2
      template:
        metadata:
          labels:
            job: rulegate-post-upgrade
          annotations:
            sidecar.mesh.example/status: injected
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: cleanup
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  for n in default monitoring backup; do echo "nothing to remove in $n"; done
                  echo "no cluster-wide reports"
            - name: mesh-proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "info the workload certificate is issued"
                  echo "warn a deprecated listener option is in use"
                  echo "info the proxy is ready"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 15021 -h /tmp/www
              ports:
                - name: main
                  containerPort: 15021
              readinessProbe:
                tcpSocket:
                  port: 15021
                periodSeconds: 3
          restartPolicy: Never
