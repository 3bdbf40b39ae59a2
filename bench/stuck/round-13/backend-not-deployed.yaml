url: https://github.com/helm/charts/issues/11067
root_cause: The storage address is the placeholder from the README and no such backend was deployed, so the server never opens its port and the probes kill it.
must:
  - my-?kv-svc-name|back-?end|storage (address|host|service)
  - (not|n't) (exist|resolve|be resolved|deployed|installed|found)|no (such )?(host|service)|unresolv|cannot (be )?resolve|can't resolve|fails? to resolve|missing|placeholder|non-?existent|NXDOMAIN|unknown host
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: lockbox-config
    data:
      config.json: |
        { "listener": { "address": "[::]:8200", "tls_disable": true },
          "storage": { "kv": { "address": "mykv-svc-name:8500", "path": "lockbox" } } }
  - apiVersion: v1
    kind: Service
    metadata:
      name: lockbox
    spec:
      selector:
        app: lockbox
      ports:
        - name: main
          port: 8200
          targetPort: 8200
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lockbox
    spec:
      selector:
        matchLabels:
          app: lockbox
      template:
        metadata:
          labels:
            app: lockbox
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: lockbox-config
          containers:
            - name: lockbox
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  addr=$(sed -n 's/.*"kv": { "address": "\([^"]*\)".*/\1/p' /etc/lockbox/config.json); host=${addr%:*}
                  echo "$(date -u +%FT%TZ) [WARN] no api_addr is set, it will be guessed if possible"
                  until timeout 3 nc -w 2 $host ${addr#*:} </dev/null 2>/dev/null; do
                    if timeout 2 nslookup $host.@NS@.svc.cluster.local >/dev/null 2>&1; then why="connection refused"; else why="lookup $host: no such host"; fi
                    echo "$(date -u +%FT%TZ) [WARN] could not check for a storage migration: GET http://$addr/v1/kv/lockbox/core/migration: $why"
                    sleep 2
                  done
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8200 -h /tmp/www
              ports:
                - containerPort: 8200
              volumeMounts:
                - name: config
                  mountPath: /etc/lockbox
              readinessProbe:
                httpGet:
                  path: /
                  port: 8200
                periodSeconds: 2
              livenessProbe:
                tcpSocket:
                  port: 8200
                periodSeconds: 3
                initialDelaySeconds: 8
