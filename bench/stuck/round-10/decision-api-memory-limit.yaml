url: https://github.com/crowdsecurity/helm-charts/issues/128
root_cause: The API's default memory limit is too small once a proxy plugin queries it, so it is OOM-killed; the limit had to be raised.
must:
  - OOM|out of memory
  - limit
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: palisade-api
    spec:
      selector:
        app: palisade-api
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: palisade-api
    spec:
      selector:
        matchLabels:
          app: palisade-api
      template:
        metadata:
          labels:
            app: palisade-api
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: api
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo 'level=info msg="palisade 1.5.5"'
                  echo 'level=warning msg="the database is not in WAL mode"'
                  echo 'level=info msg="loading decisions for 1 bouncer"'
                  sleep 2
                  decisions=$(head -c 120000000 /dev/zero | tr '\0' d)
                  unset decisions
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              resources:
                requests:
                  memory: 16Mi
                limits:
                  memory: 48Mi
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
