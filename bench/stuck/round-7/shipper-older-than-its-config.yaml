url: https://github.com/grafana/loki/issues/786
root_cause: The chart writes pipeline_steps into the shipper's config, a field that the default, older image does not know; a newer image had to be used.
must:
  - pipeline_steps
  - image|version|unknown|not know|unsupported|no field
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tailor
    data:
      tailor.yaml: |
        server:
          port: 3101
        client:
          url: http://logbin:3100/push
        jobs:
        - name: pods
          pipeline_steps:
          - container: {}
          path: /var/log/pods
  - apiVersion: v1
    kind: Service
    metadata:
      name: logbin
    spec:
      selector:
        app: logbin
      ports:
        - name: main
          port: 3100
          targetPort: 3100
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: logbin
    spec:
      serviceName: logbin
      selector:
        matchLabels:
          app: logbin
      template:
        metadata:
          labels:
            app: logbin
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: logbin
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=\"logbin is up\""
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3100 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3100
              readinessProbe:
                tcpSocket:
                  port: 3100
                periodSeconds: 3
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: tailor
    spec:
      selector:
        matchLabels:
          app: tailor
      template:
        metadata:
          labels:
            app: tailor
            app.kubernetes.io/version: v0.1.0
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: tailor
          containers:
            - name: tailor
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  n=$(grep -n pipeline_steps /etc/tailor/tailor.yaml | cut -d: -f1)
                  if [ -n "$n" ]; then
                    printf '%s\n' "level=error ts=$(date -u +%FT%TZ) caller=main.go:52 msg=\"the shipper could not be built\" error=\"yaml: cannot decode:\n  line $n: no field pipeline_steps in type jobs.Job\""
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 3101 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3101
              readinessProbe:
                tcpSocket:
                  port: 3101
                periodSeconds: 3
              volumeMounts:
                - name: config
                  mountPath: /etc/tailor
