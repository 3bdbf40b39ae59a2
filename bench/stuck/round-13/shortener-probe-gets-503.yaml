url: https://github.com/YOURLS/charts/pull/3
root_cause: The readiness probe's request for the admin page goes through the ingress proxy, which answers 503 because it only forwards to ready pods, so the pod can never become ready.
must:
  - ingress|proxy|\bedge\b|redirect|(own|through the|via the) service
  - circular|deadlock|cycle|chicken|itself|own service|only .{0,50}ready|(no|without) (ready |active )?endpoints?|(until|unless) .{0,50}ready|(probe|point) .{0,60}(directly|local|different (path|endpoint)|another (path|endpoint))
setup:
  - apiVersion: v1
    kind: Service
    metadata:
      name: edge-ingress
    spec:
      selector:
        app: edge-ingress
      ports:
        - name: main
          port: 80
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: edge-ingress
    spec:
      selector:
        matchLabels:
          app: edge-ingress
      template:
        metadata:
          labels:
            app: edge-ingress
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: controller
              image: node:slim
              command:
                - node
                - -e
                - |
                  const http = require('http');
                  http.createServer((req, res) => {
                    const up = http.get({ host: process.env.BACKEND, path: req.url, timeout: 1000, agent: false }, r => r.pipe(res.writeHead(r.statusCode, r.headers)));
                    up.on('timeout', () => up.destroy()).on('error', () => {
                      console.log('W controller: service "@NS@/' + process.env.BACKEND + '" has no active endpoint');
                      console.log(req.socket.remoteAddress + ' GET ' + req.url + ' 503');
                      if (!res.headersSent) res.writeHead(503, 'Service Temporarily Unavailable');
                      res.end();
                    });
                  }).listen(8080, () => console.log('I controller: edge ingress is serving'));
              env:
                - name: BACKEND
                  value: snipurl
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: snipurl
    spec:
      selector:
        app: snipurl
      ports:
        - name: main
          port: 80
          targetPort: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: snipurl
    spec:
      selector:
        matchLabels:
          app: snipurl
      template:
        metadata:
          labels:
            app: snipurl
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: snipurl
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www/admin /tmp/www/cgi-bin
                  echo '<h1>Set up Snipurl</h1>' > /tmp/www/admin/install.html
                  cat > /tmp/www/cgi-bin/index.cgi <<'END'
                  #!/bin/sh
                  echo "$REMOTE_ADDR - - GET $REQUEST_URI 302" >> /tmp/access.log
                  printf 'HTTP/1.0 302 Found\r\nLocation: %s/admin/install.html\r\n\r\n' "$SITE_URL"
                  END
                  chmod +x /tmp/www/cgi-bin/index.cgi
                  echo "Snipurl was missing from the web root and has been copied there"
                  echo "webd: warning: no server name is set, using the pod address"
                  echo "webd: configured, now serving"
                  : > /tmp/access.log; httpd -p 8080 -h /tmp/www; exec tail -f /tmp/access.log
              env:
                - name: SITE_URL
                  value: http://edge-ingress
              ports:
                - name: http
                  containerPort: 8080
              readinessProbe:
                exec:
                  command:
                    - sh
                    - -c
                    - timeout 3 wget -q -O /dev/null http://127.0.0.1:8080/admin/
                periodSeconds: 3
                timeoutSeconds: 4
