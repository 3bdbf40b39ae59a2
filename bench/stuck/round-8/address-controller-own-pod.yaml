url: https://github.com/metallb/metallb/issues/3068
root_cause: With the announcer turned off, the controller's Role lacks get on pods, which it needs to read its own pod; the permission had to be added.
must:
  - pods
  - forbidden|cannot get|RBAC|permission|Role
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: poolkeeper-controller
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: poolkeeper-controller
    rules:
      - apiGroups:
          - ''
        resources:
          - services
          - configmaps
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - ''
        resources:
          - events
        verbs:
          - create
          - patch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: poolkeeper-controller
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: poolkeeper-controller
    subjects:
      - kind: ServiceAccount
        name: poolkeeper-controller
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: poolkeeper-controller
    spec:
      selector:
        matchLabels:
          app: poolkeeper-controller
      template:
        metadata:
          labels:
            app: poolkeeper-controller
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: controller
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
                  log('info', 'Poolkeeper controller 0.16.1 is starting');
                  log('info', 'TLS settings', { ciphers: '', minVersion: '' });
                  get('/api/v1/namespaces/' + ns + '/pods/' + process.env.POD_NAME).then(r => {
                    if (r.code === 200) return serve(7472);
                    const error = JSON.parse(r.body).message;
                    log('error', 'could not look up the owner of this process', { error });
                    log('error', 'the cluster client was not made', { error });
                    process.exit(1);
                  });
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
              ports:
                - name: main
                  containerPort: 7472
              readinessProbe:
                httpGet:
                  path: /metrics
                  port: 7472
                periodSeconds: 3
              imagePullPolicy: IfNotPresent
          serviceAccountName: poolkeeper-controller
