url: https://github.com/openfga/helm-charts/issues/131
root_cause: The init container waits for the migration Job, a post-install hook that is not made until the pods are ready; the Job had to be an ordinary resource.
must:
  - post-install|hook
  - migrat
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
          - watch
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
      name: permitd-sql
    spec:
      selector:
        app: permitd-sql
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: permitd-sql
    spec:
      serviceName: permitd-sql
      selector:
        matchLabels:
          app: permitd-sql
      template:
        metadata:
          labels:
            app: permitd-sql
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG: ready"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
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
          containers:
            - name: permitd
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "INFO serving on :8080"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 3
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
                  const get = path => new Promise((resolve, reject) => require('https').get({
                    host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, path,
                    ca: fs.readFileSync(dir + 'ca.crt'), headers: { authorization: 'Bearer ' + fs.readFileSync(dir + 'token', 'utf8') },
                  }, res => { let body = ''; res.on('data', d => body += d).on('end', () => resolve({ code: res.statusCode, body })); }).on('error', reject));
                  const serve = port => require('http').createServer((req, res) => res.end('ok')).listen(port);
                  const job = process.argv[2];
                  setInterval(async () => {
                    const r = await get('/apis/batch/v1/namespaces/' + ns + '/jobs/' + job), body = JSON.parse(r.body);
                    if (r.code !== 200) console.log('Error from server (' + body.reason + '): ' + body.message);
                    else if (body.status.succeeded) process.exit(0);
                    console.log('Job ' + job + ' is not done yet');
                  }, 2000);
              imagePullPolicy: IfNotPresent
              args:
                - job
                - permitd-migrate
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: permitd-migrate
      annotations:
        helm.sh/hook: post-install,post-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      template:
        metadata:
          labels:
            job: permitd-migrate
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: migrate
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 permitd-sql 5432 </dev/null; do sleep 1; done; echo "The migration is done"
          restartPolicy: Never
