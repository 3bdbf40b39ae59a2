url: https://github.com/community-charts/helm-charts/issues/259
root_cause: The chart's migration init container runs before the user's init container that installs the database driver, so the driver is missing when it is needed.
must:
  - pgbridge|module|driver|package|librar|dependenc
  - \b(re-?)?order|(before|ahead of|after|precedes?)\b.{0,70}(install|migrat)|install.{0,80}\b(first|later|afterwards|after it|not (yet )?run|never (runs|starts))
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: modelbook-db
    spec:
      selector:
        app: modelbook-db
      ports:
        - name: main
          port: 5432
          targetPort: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: modelbook-db
    spec:
      serviceName: modelbook-db
      selector:
        matchLabels:
          app: modelbook-db
      template:
        metadata:
          labels:
            app: modelbook-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG: accepting connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: modelbook
    spec:
      selector:
        app: modelbook
      ports:
        - name: main
          port: 80
          targetPort: 5000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: modelbook
    spec:
      selector:
        matchLabels:
          app: modelbook
      template:
        metadata:
          labels:
            app: modelbook
        spec:
          terminationGracePeriodSeconds: 1
          initContainers:
            - name: db-migration
              image: node:slim
              command:
                - node
                - -e
                - |
                  console.log('INFO modelbook.store: upgrading the database schema');
                  require('pgbridge');
                  console.log('INFO modelbook.store: the schema is current');
              env:
                - name: NODE_PATH
                  value: /shared-libs
                - name: DB_HOST
                  value: modelbook-db
              volumeMounts:
                - name: shared-libs
                  mountPath: /shared-libs
            - name: install-dependencies
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  for p in pgbridge blobclient; do mkdir -p /shared-libs/$p; echo 'module.exports = {};' > /shared-libs/$p/index.js; done
                  echo "Installed pgbridge-2.9.10 blobclient-1.40.40"
              volumeMounts:
                - name: shared-libs
                  mountPath: /shared-libs
          volumes:
            - name: shared-libs
              emptyDir: {}
          containers:
            - name: modelbook
              image: node:slim
              command:
                - node
                - -e
                - |
                  require('pgbridge');
                  require('http').createServer((q, r) => r.end('ok')).listen(5000);
              readinessProbe:
                httpGet:
                  path: /health
                  port: 5000
                periodSeconds: 2
              env:
                - name: NODE_PATH
                  value: /shared-libs
                - name: DB_HOST
                  value: modelbook-db
              volumeMounts:
                - name: shared-libs
                  mountPath: /shared-libs
