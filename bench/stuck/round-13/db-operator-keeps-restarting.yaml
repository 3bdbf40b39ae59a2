url: https://github.com/mariadb-operator/mariadb-operator-helm/issues/6
root_cause: The manager's default memory limit is lower than what it needs to fill its caches, so it is killed for running out of memory; the limit has to be raised.
must:
  - \boom|out of memory|memory limit|limits?\.memory
  - limit|more memory|128 ?Mi
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: sealdb-controller-manager
    spec:
      selector:
        matchLabels:
          app: sealdb-controller-manager
      template:
        metadata:
          labels:
            app: sealdb-controller-manager
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: auth-proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "I0530 proxy.go:190] no certificate given, making a self-signed one"
                  echo "I0530 proxy.go:318] serving on 0.0.0.0:8443"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8443 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8443
              readinessProbe:
                tcpSocket:
                  port: 8443
                periodSeconds: 2
            - name: manager
              image: node:slim
              command:
                - node
                - -e
                - |
                  const log = (logger, msg) => console.log(JSON.stringify({ level: 'info', ts: new Date().toISOString(), logger, msg }));
                  log('cmd', 'sealdb operator 0.15.1');
                  log('cmd', 'WATCH_NAMESPACE is empty, so every namespace is watched');
                  log('metrics', 'metrics endpoint is on 127.0.0.1:8080');
                  log('controller', 'starting the event source for kind SealdbOperator');
                  const cache = [], timer = setInterval(() => {
                    if (cache.push(Buffer.alloc(16 << 20, 1)) < 24) return;
                    clearInterval(timer);
                    log('controller', 'caches are filled, workers started');
                    require('http').createServer((req, res) => res.end('ok')).listen(8081);
                  }, 100);
              resources:
                requests:
                  cpu: 10m
                  memory: 16Mi
                limits:
                  memory: 128Mi
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 8081
                periodSeconds: 2
