url: https://github.com/helm/helm/issues/7447
root_cause: The pre-install hook Job runs as a ServiceAccount that is an ordinary chart object, which Helm creates only after the hook has finished.
must:
  - service ?account
  - \b(only|until|after|before|later|yet)\b[^.]*\bhooks?\b|\bhooks?\b[^.]*\b(only|until|after|before|later|yet)\b|(make|mark|annotate|turn|add|create)[^.]*\b(a|as|into)\b[^.]*\bhook|hook[- ]weight|hook annotation|not (itself )?a (pre-install )?hook
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: postbox
  - apiVersion: v1
    kind: Service
    metadata:
      name: postbox
    spec:
      selector:
        app: postbox
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: postbox
    spec:
      selector:
        matchLabels:
          app: postbox
      template:
        metadata:
          labels:
            app: postbox
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: postbox
          containers:
            - name: postbox
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "postbox: serving on 8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: postbox-migration
      annotations:
        helm.sh/hook: pre-install,pre-upgrade
        helm.sh/hook-delete-policy: hook-succeeded
    spec:
      template:
        metadata:
          labels:
            app: postbox-migration
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          serviceAccountName: postbox
          containers:
            - name: migration
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "applying 4 schema changes"
                  echo done
