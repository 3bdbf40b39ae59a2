url: https://github.com/grafana/loki/issues/599
root_cause: The configuration gives the schema's from field as 0, where the program wants a date; it had to be a date such as 2018-04-15.
must:
  - logwell\.yaml|config
  - pars|date
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: logwell
    stringData:
      logwell.yaml: |
        auth_enabled: false
        server:
          http_port: 3100
        schemas:
        - from: 0
          store: localdb
          version: v9
  - apiVersion: v1
    kind: Service
    metadata:
      name: logwell
    spec:
      selector:
        app: logwell
      ports:
        - name: main
          port: 3100
          targetPort: 3100
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: logwell
    spec:
      selector:
        matchLabels:
          app: logwell
      template:
        metadata:
          labels:
            app: logwell
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              secret:
                secretName: logwell
          containers:
            - name: logwell
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  from=$(sed -n 's/.*from: //p' /etc/logwell/logwell.yaml)
                  case "$from" in
                    ????-??-??) ;;
                    *) echo "level=error ts=$(date -Iseconds) caller=start.go:52 msg=\"the config did not load\" file=/etc/logwell/logwell.yaml err=\"cannot parse time '$from' with layout 'YYYY-MM-DD'\""; exit 1;;
                  esac
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 3100 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3100
              readinessProbe:
                tcpSocket:
                  port: 3100
                periodSeconds: 2
              volumeMounts:
                - name: config
                  mountPath: /etc/logwell
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: logwell-shipper
    spec:
      selector:
        matchLabels:
          app: logwell-shipper
      template:
        metadata:
          labels:
            app: logwell-shipper
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: shipper
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  while true; do nc -w 2 logwell 3100 </dev/null 2>/dev/null || echo "level=warn msg=\"batch not sent, will retry\" host=logwell:3100"; sleep 5; done
