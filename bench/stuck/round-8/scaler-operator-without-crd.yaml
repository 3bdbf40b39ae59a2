url: https://github.com/kedacore/charts/issues/49
root_cause: The install left out the operator's CustomResourceDefinition, so the operator stops when it watches that kind; the CRD had to be installed.
must:
  - ScaleRule
  - CRD|CustomResourceDefinition|no matches for kind
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: surge-operator
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: surge-operator
    rules:
      - apiGroups:
          - surge.example
        resources:
          - '*'
        verbs:
          - '*'
      - apiGroups:
          - ''
        resources:
          - configmaps
          - pods
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: surge-operator
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: surge-operator
    subjects:
      - kind: ServiceAccount
        name: surge-operator
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: surge-operator
    spec:
      selector:
        matchLabels:
          app: surge-operator
      template:
        metadata:
          labels:
            app: surge-operator
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: operator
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
                  const log = (level, msg, more) => console.log(JSON.stringify({ level, ts: new Date().toISOString(), msg, ...more }));
                  log('info', 'Surge 1.4.1'); log('info', 'This instance leads');
                  log('info', 'Metrics are served', { addr: '0.0.0.0:8383' });
                  log('info', 'Opening an event source', { controller: 'scalerule-controller' });
                  get('/apis/surge.example/v1alpha1').then(r => {
                    if (r.code === 200) return serve(8081);
                    const error = 'no matches for kind "ScaleRule" in version "surge.example/v1alpha1"';
                    log('error', 'a kind that comes from a CRD must exist before it is watched', { error, stacktrace: 'source.(*Kind).Start' });
                    log('error', 'The manager ended with a failure', { error });
                    process.exit(1);
                  });
              ports:
                - name: main
                  containerPort: 8081
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 8081
                periodSeconds: 3
              imagePullPolicy: IfNotPresent
          serviceAccountName: surge-operator
