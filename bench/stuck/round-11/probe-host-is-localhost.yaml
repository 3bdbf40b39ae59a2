url: https://github.com/armadaproject/armada/pull/250
root_cause: The readiness probe sets host to localhost, so the kubelet checks the node and not the pod; the host field has to be removed.
must:
  - probe|readiness
  - \bhost:? (field|is|to|set|of|setting|[\"'`]?localhost)|httpGet\.host|(remove|drop|delete|unset|omit)[^.]{0,30}host|(localhost|127\.0\.0\.1|loopback)[^.]{0,80}(\bnode\b|not the pod|instead of|rather than)|\bnode('s)?[^.]{0,40}(localhost|loopback|not the pod|instead of|rather than)
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: convoy
    spec:
      selector:
        app: convoy
      ports:
        - name: main
          port: 18473
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: convoy
    spec:
      selector:
        matchLabels:
          app: convoy
      template:
        metadata:
          labels:
            app: convoy
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=\"server is starting\""
                  echo "level=info msg=\"REST API on :18473\""
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 18473 -h /tmp/www
              ports:
                - name: main
                  containerPort: 18473
              readinessProbe:
                httpGet:
                  host: localhost
                  path: /healthz
                  port: 18473
                periodSeconds: 2
