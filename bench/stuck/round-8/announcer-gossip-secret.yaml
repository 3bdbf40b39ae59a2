url: https://github.com/istio/istio/pull/23505
root_cause: The announcer takes its key from the Secret gossip-key, which the install steps never made; it had to be created.
must:
  - gossip-key
  - not found|missing|does not exist|create
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: poolkeeper-controller
    spec:
      selector:
        matchLabels:
          app: poolkeeper-controller
      template:
        metadata:
          labels:
            app: poolkeeper-controller
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: controller
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 7472 -h /tmp/www
              ports:
                - name: main
                  containerPort: 7472
              readinessProbe:
                tcpSocket:
                  port: 7472
                periodSeconds: 3
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: poolkeeper-announcer
    spec:
      selector:
        matchLabels:
          app: poolkeeper-announcer
      template:
        metadata:
          labels:
            app: poolkeeper-announcer
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: announcer
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=started"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 7472 -h /tmp/www
              env:
                - name: NODE_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: spec.nodeName
                - name: GOSSIP_KEY
                  valueFrom:
                    secretKeyRef:
                      name: gossip-key
                      key: secretkey
              ports:
                - name: main
                  containerPort: 7472
              readinessProbe:
                tcpSocket:
                  port: 7472
                periodSeconds: 3
