url: https://github.com/TimeBye/kubeadm-ha/issues/106
root_cause: 'The ingress controller is too old for the cluster: it lists Ingresses at v1beta1, which is no longer served; it had to be upgraded.'
must:
  - v1beta1
  - upgrade|newer|too old|no longer|removed|not serve
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: doorway
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: doorway
    rules:
      - apiGroups:
          - networking.k8s.io
        resources:
          - ingresses
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - ''
        resources:
          - services
          - endpoints
          - configmaps
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: doorway
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: doorway
    subjects:
      - kind: ServiceAccount
        name: doorway
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: doorway
    spec:
      selector:
        matchLabels:
          app: doorway
      template:
        metadata:
          labels:
            app: doorway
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
                  console.log('Doorway ingress controller, release v0.47.0');
                  console.log('W client.go:61] No kubeconfig is given; using the in-cluster settings');
                  console.log('I main.go:105] A placeholder certificate is made');
                  let synced = false;
                  require('http').createServer((req, res) => { res.statusCode = synced ? 200 : 500; res.end(); }).listen(10254);
                  setInterval(async () => {
                    const r = await get('/apis/networking.k8s.io/v1beta1/namespaces/' + ns + '/ingresses');
                    synced = r.code === 200;
                    if (!synced) console.log('E reflector.go:138] failed to list *v1beta1.Ingress: the server could not find the requested resource');
                  }, 2000);
              ports:
                - name: main
                  containerPort: 10254
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 10254
                periodSeconds: 3
              livenessProbe:
                httpGet:
                  path: /healthz
                  port: 10254
                periodSeconds: 3
                initialDelaySeconds: 10
                failureThreshold: 5
              imagePullPolicy: IfNotPresent
          serviceAccountName: doorway
