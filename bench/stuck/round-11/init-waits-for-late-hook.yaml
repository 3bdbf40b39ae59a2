url: https://github.com/openfga/helm-charts/issues/120
root_cause: The init container waits for the migration Job, a post-install hook that Helm creates only once that same pod is ready.
must:
  - post-?\s?(install|upgrade)|\bhook
  - dead-?lock|circular|cycle|each other|chicken|only (\w+ ){0,4}(after|once|when)|(not|n't|never) (\w+ ){0,4}(until|before)|(after|once|until) [^.]*\bready|pre-?install|(without|drop|remove|omit)[^.]*(--wait|hook)|(regular|ordinary|normal|plain) (job|resource|object)
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: permitd
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: permitd
    rules:
      - apiGroups:
          - batch
        resources:
          - jobs
        verbs:
          - get
          - list
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: permitd
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: permitd
    subjects:
      - kind: ServiceAccount
        name: permitd
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: permitd-db
    spec:
      selector:
        app: permitd-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: permitd-db
    spec:
      serviceName: permitd-db
      replicas: 1
      selector:
        matchLabels:
          app: permitd-db
      template:
        metadata:
          labels:
            app: permitd-db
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
      name: permitd
    spec:
      selector:
        app: permitd
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: permitd
    spec:
      selector:
        matchLabels:
          app: permitd
      template:
        metadata:
          labels:
            app: permitd
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: permitd
          initContainers:
            - name: wait-for-migration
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

                      await new Promise(r => setTimeout(r, 3000));
                    }
                  })();
              env:
                - name: JOB
                  value: permitd-migrate
          containers:
            - name: permitd
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "permitd: serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: permitd-migrate
      annotations:
        helm.sh/hook: post-install,post-upgrade,post-rollback
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: permitd-migrate
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          serviceAccountName: permitd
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
                  value: permitd-db
