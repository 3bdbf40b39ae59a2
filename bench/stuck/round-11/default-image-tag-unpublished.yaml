url: https://github.com/opentdf/charts/issues/35
root_cause: The chart's default image tag, 0.1.0, was never published, so the registry answers that it is not found; another tag has to be set.
must:
  - sealbox/core|0\.1\.0|\btag\b
  - not found|NotFound|n[o']t exist|non-?existent|no such|missing|unknown|(n[o']t|never) (been )?(published|pushed)|unpublished|n[o']t (have|in the registry)|has no|wrong tag
setup:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: image-store
    spec:
      selector:
        matchLabels:
          app: image-store
      template:
        metadata:
          labels:
            app: image-store
        spec:
          terminationGracePeriodSeconds: 1
          hostNetwork: true
          containers:
            - name: store
              image: node:slim
              command:
                - node
                - -e
                - |
                  require('http').createServer((q, s) => {
                    const root = q.url === '/v2/';
                    s.writeHead(root ? 200 : 404, { 'content-type': 'application/json' });
                    s.end(JSON.stringify(root ? {} : { errors: [{ code: 'MANIFEST_UNKNOWN' }] }));
                  }).listen(29517, '127.0.0.1');
              readinessProbe:
                httpGet:
                  host: 127.0.0.1
                  path: /v2/
                  port: 29517
                periodSeconds: 1
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: sealbox-db
    spec:
      selector:
        app: sealbox-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: sealbox-db
    spec:
      serviceName: sealbox-db
      selector:
        matchLabels:
          app: sealbox-db
      template:
        metadata:
          labels:
            app: sealbox-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG: ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: sealbox
    spec:
      selector:
        app: sealbox
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: sealbox
    spec:
      selector:
        matchLabels:
          app: sealbox
      template:
        metadata:
          labels:
            app: sealbox
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: sealbox
              image: 127.0.0.1:29517/sealbox/core:0.1.0
              args:
                - start
              env:
                - name: DB_HOST
                  value: sealbox-db
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
