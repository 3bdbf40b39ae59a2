url: https://github.com/mvisonneau/gitlab-ci-pipelines-exporter/issues/115
root_cause: The exporter's readiness depends on health_url, which still pointed at the hosted service while url named the self-hosted server; health_url had to point at the self-hosted server too.
must:
  - health[_ -]?url|hosted-forge
setup:
  - apiVersion: v1
    kind: Service
    metadata:
      name: forge
    spec:
      selector:
        app: forge
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: forge
    spec:
      selector:
        matchLabels:
          app: forge
      template:
        metadata:
          labels:
            app: forge
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: forge
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "forge is serving on 8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; echo ok > /tmp/www/health; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: runwatch
    data:
      config.yml: |
        forge:
          url: http://forge:8080
          health_url: http://hosted-forge.invalid/users/login
        projects:
        - name: shop/api
        - name: shop/web
  - apiVersion: v1
    kind: Service
    metadata:
      name: runwatch
    spec:
      selector:
        app: runwatch
      ports:
        - name: main
          port: 8080
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: runwatch
    spec:
      selector:
        matchLabels:
          app: runwatch
      template:
        metadata:
          labels:
            app: runwatch
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: runwatch
          containers:
            - name: exporter
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  const text = require('fs').readFileSync('/etc/runwatch/config.yml', 'utf8');
                  const setting = key => text.match(new RegExp('^ +' + key + ': (.*)', 'm'))[1];
                  const log = msg => console.log('time="' + new Date().toISOString() + '" level=info msg="' + msg + '"');
                  const up = url => fetch(url, { signal: AbortSignal.timeout(800) }).then(r => r.ok, () => false);
                  log('exporter starts, forge at ' + setting('url'));
                  log('2 projects configured');
                  setInterval(async () => { if (await up(setting('url'))) for (const p of ['shop/api', 'shop/web']) log('polled the refs of ' + p); }, 4000);
                  require('http').createServer(async (req, res) => {
                    res.statusCode = req.url !== '/health/ready' || await up(setting('health_url')) ? 200 : 503;
                    res.end();
                  }).listen(8080, () => log('listening on :8080'));
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /health/ready
                  port: 8080
                periodSeconds: 2
                timeoutSeconds: 2
              volumeMounts:
                - name: config
                  mountPath: /etc/runwatch
