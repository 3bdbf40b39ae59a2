url: https://github.com/chantico-project/chantico/issues/155
root_cause: The controller manager requires two environment variables that the chart does not set.
must:
  - HEARTHWATT_PROMETHEUS_(HOST|PORT)|env(ironment)?[ -]?var
  - not set|unset|missing|\bset\b|required?|undefined|not defined|\badd\b|lacks
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: hearthwatt-prometheus
    spec:
      selector:
        app: hearthwatt-prometheus
      ports:
        - name: main
          port: 9090
          targetPort: 9090
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hearthwatt-prometheus
    spec:
      selector:
        matchLabels:
          app: hearthwatt-prometheus
      template:
        metadata:
          labels:
            app: hearthwatt-prometheus
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: prometheus
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=INFO msg=ready for web requests"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9090 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9090
              readinessProbe:
                tcpSocket:
                  port: 9090
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: hearthwatt-snmp
    spec:
      selector:
        app: hearthwatt-snmp
      ports:
        - name: main
          port: 9116
          targetPort: 9116
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hearthwatt-snmp
    spec:
      selector:
        matchLabels:
          app: hearthwatt-snmp
      template:
        metadata:
          labels:
            app: hearthwatt-snmp
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: snmp
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=INFO msg=listening address=:9116"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 9116 -h /tmp/www
              ports:
                - name: main
                  containerPort: 9116
              readinessProbe:
                tcpSocket:
                  port: 9116
                periodSeconds: 2
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hearthwatt-controller-manager
    spec:
      selector:
        matchLabels:
          app: hearthwatt-controller-manager
      template:
        metadata:
          labels:
            app: hearthwatt-controller-manager
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: manager
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  now=`date -u +%Y-%m-%dT%H:%M:%SZ`; bad=
                  for v in HEARTHWATT_DATA_PATH HEARTHWATT_PROMETHEUS_HOST HEARTHWATT_PROMETHEUS_PORT; do
                    env | grep -q "^$v=." || { echo "$now ERROR setup operator/main.go:88 environment variable $v is not set"; bad=1; }
                  done
                  if [ -n "$bad" ]; then printf 'main.main\n\t/workspace/cmd/operator/main.go:88\nruntime.main\n\t/usr/local/go/src/runtime/proc.go:285\n'; exit 1; fi
                  echo "$now INFO setup manager is starting"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8081 -h /tmp/www
              env:
                - name: HEARTHWATT_DATA_PATH
                  value: /tmp/data
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8081
                periodSeconds: 2
