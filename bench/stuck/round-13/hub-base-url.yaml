url: https://github.com/jupyterhub/zero-to-jupyterhub-k8s/issues/1707
root_cause: The hub serves under a base URL that was not set through the chart's own value, so the readiness probe asks for the path without that prefix and gets 404.
must:
  - base[ _-]?(url|path)|prefix|sub-?path|context[ -]?(path|root)|/classroom
  - probe|health|readiness
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: studyhall-config
    data:
      extra.conf: |
        base_url = /classroom/
        authenticator = dummy
        cull_idle_seconds = 3600
  - apiVersion: v1
    kind: Secret
    metadata:
      name: studyhall
    stringData:
      proxy-token: fad63a8b8649e27cf3415169a98a92aa77a3aad544108e8b
  - apiVersion: v1
    kind: Service
    metadata:
      name: studyhall-proxy
    spec:
      selector:
        app: studyhall-proxy
      ports:
        - name: main
          port: 8001
          targetPort: 8001
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: studyhall-proxy
    spec:
      selector:
        matchLabels:
          app: studyhall-proxy
      template:
        metadata:
          labels:
            app: studyhall-proxy
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "info: routing public traffic from port 8000, admin API on port 8001"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8001 -h /tmp/www
              ports:
                - containerPort: 8001
              readinessProbe:
                tcpSocket:
                  port: 8001
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: studyhall-hub
    spec:
      selector:
        app: studyhall-hub
      ports:
        - name: main
          port: 8081
          targetPort: 8081
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: studyhall-hub
    spec:
      selector:
        matchLabels:
          app: studyhall-hub
      template:
        metadata:
          labels:
            app: studyhall-hub
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: studyhall-config
          containers:
            - name: hub
              image: node:slim
              command:
                - node
                - -e
                - |
                  const base = /base_url = (\S+)/.exec(require('fs').readFileSync('/etc/studyhall/extra.conf', 'utf8'))[1];
                  const log = (l, m) => console.log(`[${l} ${new Date().toISOString()} StudyHall] ${m}`);
                  log('I', 'Reading extra settings');
                  log('I', 'StudyHall 1.1.0 is starting');
                  log('W', 'No administrators are listed, so the admin page is off');
                  log('I', 'No allow list: every signed-in user is accepted');
                  require('http').createServer((q, r) => {
                    r.statusCode = q.url.startsWith(base + 'hub/') ? 200 : 404;
                    if (r.statusCode != 200) log('W', `404 GET ${q.url} (@${q.socket.remoteAddress}) 0.9ms`);
                    r.end();
                  }).listen(8081, '0.0.0.0', () => {
                    log('I', `Hub API is bound to http://0.0.0.0:8081${base}hub/`);
                    log('I', 'The proxy is managed elsewhere and is not started here');
                    log('I', 'StudyHall is up');
                  });
              env:
                - name: PROXY_TOKEN
                  valueFrom:
                    secretKeyRef:
                      name: studyhall
                      key: proxy-token
              ports:
                - containerPort: 8081
              volumeMounts:
                - name: config
                  mountPath: /etc/studyhall
              readinessProbe:
                httpGet:
                  path: /hub/health
                  port: 8081
                periodSeconds: 2
