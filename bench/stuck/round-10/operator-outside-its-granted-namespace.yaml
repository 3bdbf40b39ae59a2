url: https://github.com/nats-io/nats-operator/issues/211
root_cause: The chart grants its role to an account in a fixed namespace while the operator runs in the release's; it had to be installed into that namespace.
must:
  - signal-operator
  - -bus\b
  - binding|subject|install (it )?in
setup:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: '@NS@-bus'
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: signal-operator
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: signal-operator
      namespace: '@NS@-bus'
    rules:
      - apiGroups:
          - ''
        resources:
          - pods
          - services
        verbs:
          - get
          - list
          - watch
          - create
          - delete
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: signal-operator
      namespace: '@NS@-bus'
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: signal-operator
    subjects:
      - kind: ServiceAccount
        name: signal-operator
        namespace: '@NS@-bus'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: signal-operator
    spec:
      selector:
        matchLabels:
          app: signal-operator
      template:
        metadata:
          labels:
            app: signal-operator
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: signal-operator
          containers:
            - name: operator
              image: node:slim
              command:
                - sh
                - -c
                - |
                  exec node - <<'JS'
                  const fs = require('fs'), https = require('https');
                  const dir = '/var/run/secrets/kubernetes.io/serviceaccount/';
                  const get = (path) => new Promise((done, fail) => https.get({
                    host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, path,
                    ca: fs.readFileSync(dir + 'ca.crt'), headers: { authorization: 'Bearer ' + fs.readFileSync(dir + 'token') },
                  }, (r) => { let body = ''; r.on('data', (d) => body += d).on('end', () => done({ code: r.statusCode, body })); }).on('error', fail));
                  const serve = () => require('http').createServer((q, r) => r.end('ok')).listen(8081);

                  const log = (level, msg) => console.log('time="' + new Date().toISOString() + '" level=' + level + ' msg=' + JSON.stringify(msg));
                  log('info', 'signal-operator 0.5.1');
                  log('info', 'platform linux/amd64');
                  const ns = process.env.CLUSTER_NAMESPACE;
                  get('/api/v1/namespaces/' + ns + '/pods').then((r) => {
                    if (r.code === 200) return serve();
                    log('fatal', 'cannot look for running operators: ' + JSON.parse(r.body).message);
                    process.exit(1);
                  });
                  JS
              env:
                - name: CLUSTER_NAMESPACE
                  value: '@NS@-bus'
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8081
                periodSeconds: 2
              imagePullPolicy: IfNotPresent
