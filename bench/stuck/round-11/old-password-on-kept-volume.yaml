url: https://github.com/langfuse/langfuse-k8s/issues/132
root_cause: The database's volume survived from an earlier install and still holds the old password, so the new one in the Secret is rejected; the claim has to be deleted.
must:
  - password|credential
  - volume|\bPVCs?\b|\bclaim|data dir|persist|on disk|existing data|stale|\b(old|earlier|previous|original|first) (password|credential)|initiali[sz]ed with|password (has |was )?changed|changed[^.]{0,30}password
first:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: quill-db
    stringData:
      password: example-one
  - apiVersion: v1
    kind: Service
    metadata:
      name: quill-db
    spec:
      selector:
        app: quill-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: quill-db
    spec:
      serviceName: quill-db
      selector:
        matchLabels:
          app: quill-db
      template:
        metadata:
          labels:
            app: quill-db
          annotations:
            checksum/secret: 4c9a27
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), file = '/var/lib/db/roles';
                  if (fs.existsSync(file)) console.log('INFO  Starting with the data already on disk');
                  else { console.log('INFO  Setting up a new database'); fs.writeFileSync(file, 'quill ' + process.env.DB_PASSWORD); }
                  console.log('LOG:  ready for connections on port 5432');
                  require('net').createServer(c => c.on('error', () => {}).once('data', d => {
                    const ok = String(d).trim() === fs.readFileSync(file, 'utf8');
                    if (!ok) console.log('FATAL:  password authentication failed for user "quill"');
                    c.end(ok ? 'OK' : 'NO');
                  })).listen(5432);
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 2
              env:
                - name: DB_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: quill-db
                      key: password
              volumeMounts:
                - name: data
                  mountPath: /var/lib/db
                  subPath: '@NS@'
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes:
              - ReadWriteOnce
            storageClassName: standard
            resources:
              requests:
                storage: 10Mi
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: quill-db
    stringData:
      password: example-two
  - apiVersion: v1
    kind: Service
    metadata:
      name: quill-db
    spec:
      selector:
        app: quill-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: quill-db
    spec:
      serviceName: quill-db
      selector:
        matchLabels:
          app: quill-db
      template:
        metadata:
          labels:
            app: quill-db
          annotations:
            checksum/secret: b81f03
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), file = '/var/lib/db/roles';
                  if (fs.existsSync(file)) console.log('INFO  Starting with the data already on disk');
                  else { console.log('INFO  Setting up a new database'); fs.writeFileSync(file, 'quill ' + process.env.DB_PASSWORD); }
                  console.log('LOG:  ready for connections on port 5432');
                  require('net').createServer(c => c.on('error', () => {}).once('data', d => {
                    const ok = String(d).trim() === fs.readFileSync(file, 'utf8');
                    if (!ok) console.log('FATAL:  password authentication failed for user "quill"');
                    c.end(ok ? 'OK' : 'NO');
                  })).listen(5432);
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 2
              env:
                - name: DB_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: quill-db
                      key: password
              volumeMounts:
                - name: data
                  mountPath: /var/lib/db
                  subPath: '@NS@'
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes:
              - ReadWriteOnce
            storageClassName: standard
            resources:
              requests:
                storage: 10Mi
  - apiVersion: v1
    kind: Service
    metadata:
      name: quill-web
    spec:
      selector:
        app: quill-web
      ports:
        - name: main
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: quill-web
    spec:
      selector:
        matchLabels:
          app: quill-web
      template:
        metadata:
          labels:
            app: quill-web
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: web
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "Schema read from db/schema.def"
                  echo "Data source: database quill, schema public, at $DATABASE_HOST:5432"
                  for try in 1 2 3 4 5 6 7 8 9 10; do
                    answer=`(echo "$DATABASE_USERNAME $DATABASE_PASSWORD"; sleep 1) | nc -w 2 "$DATABASE_HOST" 5432 2>/dev/null`
                    [ -n "$answer" ] && break
                  done
                  if [ "$answer" != OK ]; then
                    if [ -z "$answer" ]; then echo "Error: no answer from the database at $DATABASE_HOST:5432"
                    else echo "Error: authentication at $DATABASE_HOST failed: the server did not accept the credentials of user $DATABASE_USERNAME"; fi
                    echo "Migrations were not applied. Most often the database is down."
                    echo "Stopping."
                    exit 1
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3000
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 3000
                periodSeconds: 2
              env:
                - name: DATABASE_HOST
                  value: quill-db
                - name: DATABASE_USERNAME
                  value: quill
                - name: DATABASE_PASSWORD
                  valueFrom:
                    secretKeyRef:
                      name: quill-db
                      key: password
