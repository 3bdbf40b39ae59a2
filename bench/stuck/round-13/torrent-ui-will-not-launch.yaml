url: https://github.com/k8s-at-home/charts/issues/1558
root_cause: The run directory is set to /data, but no volume is mounted there by default and the non-root user cannot create it.
must:
  - /data\b|run(time)?[ -]?dir
  - volume|persist|emptyDir|\bmount|writ(e|able|eable)|permission|(does not|doesn.t) exist|(cannot|can.t) create
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: spate
    spec:
      selector:
        app: spate
      ports:
        - name: main
          port: 3000
          targetPort: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: spate
    spec:
      selector:
        matchLabels:
          app: spate
      template:
        metadata:
          labels:
            app: spate
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: spate
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  if ! mkdir -p "$SPATE_OPTION_RUNDIR/db" "$SPATE_OPTION_RUNDIR/temp" 2>/dev/null; then echo "Could not get at the runtime directory" >&2; exit 1; fi
                  echo "Spate 4.6.0 is serving on 0.0.0.0:3000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              env:
                - name: TZ
                  value: UTC
                - name: HOME
                  value: /data
                - name: SPATE_OPTION_RUNDIR
                  value: /data
                - name: SPATE_OPTION_PORT
                  value: '3000'
              ports:
                - name: http
                  containerPort: 3000
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 2
              securityContext:
                runAsUser: 1001
                runAsGroup: 1001
