url: https://github.com/kyverno/kyverno/issues/10774
root_cause: The migration hook was given the controller's image in place of the command-line tool's, so it stops on a variable that only the controller needs; the image had to be corrected.
must:
  - migrate
  - RULEGATE_NAMESPACE|wrong image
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
            app-version: 1.12.5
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
      name: rulegate-migrate-resources
      annotations:
        helm.sh/hook: post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      backoffLimit: 2
      template:
        metadata:
          labels:
            job: rulegate-migrate-resources
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: migrate
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INF rulegate admission controller version=1.12.5"
                  echo "INF setting the thread count from the CPU quota"
                  if [ -z "$RULEGATE_NAMESPACE" ]; then
                    echo "panic: the variable RULEGATE_NAMESPACE has no value"; echo
                    echo "goroutine 1 [running]:"; echo "rulegate/cmd/internal.mustEnv(...)"; echo "main.main()"; echo "    rulegate/cmd/admission-controller/main.go:231 +0x5c"
                    exit 2
                  fi
                - rulegate
              args:
                - migrate
                - --resource
                - policies.rulegate.example
          restartPolicy: Never
