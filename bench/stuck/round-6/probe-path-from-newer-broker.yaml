url: https://github.com/emqx/emqx/issues/5786
root_cause: The chart probes a status path of the next major version, which the older broker image answers with 404; the probe and the image version had to match.
must:
  - /api/v5/status
  - 404|not found
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: chirpmq
    spec:
      selector:
        app: chirpmq
      ports:
        - name: tcp-1883
          port: 1883
        - name: tcp-18083
          port: 18083
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: chirpmq
    spec:
      serviceName: chirpmq
      selector:
        matchLabels:
          app: chirpmq
      template:
        metadata:
          labels:
            app: chirpmq
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: broker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/mgmt /tmp/dash; echo running > /tmp/mgmt/status; echo dashboard > /tmp/dash/index.html
                  sleep 2
                  httpd -p 8081 -h /tmp/mgmt; echo "Opened the management listener on 8081."
                  httpd -p 18083 -h /tmp/dash; echo "Opened the dashboard listener on 18083."
                  echo "$(date -u +%FT%T) [warning] [cli] the command rules was registered twice"
                  echo "$(date -u +%FT%T) [alert] [addons] cannot open data/addons.list: enoent"
                  echo "Opened the device listener on 0.0.0.0:1883."
                  echo "ChirpMQ 4.3.2 has started"
                  exec httpd -f -p 1883 -h /tmp/dash
              ports:
                - name: mqtt
                  containerPort: 1883
                - name: mgmt
                  containerPort: 8081
                - name: dashboard
                  containerPort: 18083
              readinessProbe:
                httpGet:
                  path: /api/v5/status
                  port: 18083
                periodSeconds: 3
