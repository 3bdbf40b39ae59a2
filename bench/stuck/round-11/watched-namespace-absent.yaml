url: https://github.com/cloudfoundry-incubator/quarks-operator/issues/624
root_cause: The operator labels the namespace it is told to watch when it starts, and that namespace was never created.
must:
  - namespace|-apps\b
  - not found|missing|(not|n't) exist|never created|non-?existent|absent|no such|\bcreate\b
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: lepton-operator
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: lepton-operator-@NS@
    rules:
      - apiGroups:
          - ''
        resources:
          - namespaces
        verbs:
          - get
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: lepton-operator-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: lepton-operator-@NS@
    subjects:
      - kind: ServiceAccount
        name: lepton-operator
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lepton-operator
    spec:
      selector:
        matchLabels:
          app: lepton-operator
      template:
        metadata:
          labels:
            app: lepton-operator
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: lepton-operator
          containers:
            - name: operator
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
                  const watch = process.env.WATCH_NAMESPACE;
                  console.log('INFO lepton-operator 0.4.2 starting, watching ' + watch);
                  console.log('INFO using the in-cluster configuration');
                  get('/api/v1/namespaces/' + watch).then(r => {
                    if (r.code === 200) return require('http').createServer((q, s) => s.end('ok')).listen(2999);
                    console.error('lepton-operator stopped: cannot build the manager: preparing webhooks: labelling: fetching the namespace: ' + JSON.parse(r.body).message);
                    process.exit(1);
                  });
              env:
                - name: WATCH_NAMESPACE
                  value: '@NS@-apps'
              ports:
                - name: main
                  containerPort: 2999
              readinessProbe:
                tcpSocket:
                  port: 2999
                periodSeconds: 2
