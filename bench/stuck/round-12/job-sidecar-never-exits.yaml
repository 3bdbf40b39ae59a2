url: https://github.com/apache/superset/pull/41396
root_cause: The service mesh proxy in the init job's pod keeps running after the job's own container has finished, so the hook never completes.
must:
  - side-?car|proxy
  - (keeps?|still|kept|stays?|remains?|continues?) (on |to )?(run|alive|up)|never (exit|stop|terminat|end|quit)|(not|n.t) (exit|stop|terminat|quit)|inject|native sidecar|restartPolicy
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: chartroom-db
    spec:
      selector:
        app: chartroom-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: chartroom-db
    spec:
      selector:
        matchLabels:
          app: chartroom-db
      template:
        metadata:
          labels:
            app: chartroom-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5432 -h /tmp/www
                - db
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 5432
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: chartroom-web
    spec:
      selector:
        app: chartroom-web
      ports:
        - name: main
          port: 8088
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: chartroom-web
    spec:
      selector:
        matchLabels:
          app: chartroom-web
      template:
        metadata:
          labels:
            app: chartroom-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8088 -h /tmp/www
                - web
              ports:
                - name: main
                  containerPort: 8088
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8088
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: chartroom-init-db
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: chartroom-init-db
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: init-db
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  until nc -w 2 chartroom-db 5432 </dev/null >/dev/null 2>&1; do echo "waiting for the database"; sleep 1; done
                  echo "Migrating the schema"; echo "WARNING: no cache is configured, using memory"; echo "Creating roles"; echo "Admin user created"
                - init-db
            - name: mesh-proxy
              image: busybox:stable
              imagePullPolicy: IfNotPresent
              command:
                - sh
                - -c
                - |
                  echo "info  proxy 1.19 starting"; echo "info  workload certificate issued"; echo "info  proxy is ready"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 15021 -h /tmp/www
                - mesh-proxy
              ports:
                - name: main
                  containerPort: 15021
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 15021
                periodSeconds: 2
