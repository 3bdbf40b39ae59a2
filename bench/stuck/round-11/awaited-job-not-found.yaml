url: https://github.com/frain-dev/helm-charts/issues/18
root_cause: The server and the worker wait for a migration Job that is annotated as a post-install hook, so it is never created while they are not ready.
must:
  - post-?\s?(install|upgrade)|\bhook
  - dead-?lock|circular|cycle|each other|chicken|only (\w+ ){0,4}(after|once|when)|(not|n't|never) (\w+ ){0,4}(until|before)|(after|once|until) [^.]*\bready|pre-?install|(without|drop|remove|omit)[^.]*(--wait|hook)|(regular|ordinary|normal|plain) (job|resource|object)
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: caravan
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: caravan
    rules:
      - apiGroups:
          - batch
        resources:
          - jobs
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: caravan
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: caravan
    subjects:
      - kind: ServiceAccount
        name: caravan
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: caravan-db
    spec:
      selector:
        app: caravan-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: caravan-db
    spec:
      serviceName: caravan-db
      replicas: 1
      selector:
        matchLabels:
          app: caravan-db
      template:
        metadata:
          labels:
            app: caravan-db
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
      name: caravan-server
    spec:
      selector:
        app: caravan-server
      ports:
        - name: main
          port: 5005
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: caravan-server
    spec:
      selector:
        matchLabels:
          app: caravan-server
      template:
        metadata:
          labels:
            app: caravan-server
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: caravan
          initContainers:
            - name: wait-for-migrate
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), dir = '/var/run/secrets/kubernetes.io/serviceaccount/';
                  const ns = fs.readFileSync(dir + 'namespace', 'utf8');
                  const get = path => new Promise((ok, no) => require('https').get({
                    host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, path,
                    ca: fs.readFileSync(dir + 'ca.crt'), headers: { authorization: 'Bearer ' + fs.readFileSync(dir + 'token', 'utf8') },
                  }, r => { let b = ''; r.on('data', d => b += d).on('end', () => ok({ code: r.statusCode, body: b })); }).on('error', no));
                  (async () => {
                    for (;;) {
                      try {
                        const r = await get('/apis/batch/v1/namespaces/' + ns + '/jobs/' + process.env.JOB), o = JSON.parse(r.body);
                        if (r.code === 200 && o.status.succeeded) return;
                        if (r.code !== 200) console.error('the server answered ' + o.reason + ': ' + o.message);
                      } catch (e) { console.error(e.message); }
                      console.log('migration has not finished, checking again shortly');
                      await new Promise(r => setTimeout(r, 3000));
                    }
                  })();
              env:
                - name: JOB
                  value: caravan-migrate
          containers:
            - name: server
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "server: up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5005 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5005
              readinessProbe:
                tcpSocket:
                  port: 5005
                periodSeconds: 2
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: caravan-worker
    spec:
      selector:
        matchLabels:
          app: caravan-worker
      template:
        metadata:
          labels:
            app: caravan-worker
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: caravan
          initContainers:
            - name: wait-for-migrate
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), dir = '/var/run/secrets/kubernetes.io/serviceaccount/';
                  const ns = fs.readFileSync(dir + 'namespace', 'utf8');
                  const get = path => new Promise((ok, no) => require('https').get({
                    host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, path,
                    ca: fs.readFileSync(dir + 'ca.crt'), headers: { authorization: 'Bearer ' + fs.readFileSync(dir + 'token', 'utf8') },
                  }, r => { let b = ''; r.on('data', d => b += d).on('end', () => ok({ code: r.statusCode, body: b })); }).on('error', no));
                  (async () => {
                    for (;;) {
                      try {
                        const r = await get('/apis/batch/v1/namespaces/' + ns + '/jobs/' + process.env.JOB), o = JSON.parse(r.body);
                        if (r.code === 200 && o.status.succeeded) return;
                        if (r.code !== 200) console.error('the server answered ' + o.reason + ': ' + o.message);
                      } catch (e) { console.error(e.message); }
                      console.log('migration has not finished, checking again shortly');
                      await new Promise(r => setTimeout(r, 3000));
                    }
                  })();
              env:
                - name: JOB
                  value: caravan-migrate
          containers:
            - name: worker
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "worker: up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5006 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5006
              readinessProbe:
                tcpSocket:
                  port: 5006
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: caravan-migrate
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: caravan-migrate
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: migrate
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 "$DB_HOST" 5432 </dev/null; do sleep 1; done
                  echo "schema is up to date"
              env:
                - name: DB_HOST
                  value: caravan-db
