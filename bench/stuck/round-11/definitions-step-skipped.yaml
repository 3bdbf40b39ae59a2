url: https://github.com/kubeflow/pipelines/issues/2991
root_cause: The step that installs the CustomResourceDefinitions was skipped, so the controller exits because its kind is unknown to the cluster.
must:
  - \bCRDs?\b|custom ?resource ?definition
  - missing|absent|(not|n't|never) (been |yet )?(installed|exist|applied|found|present|registered|created|served|have)|\b(install|apply|create)\b|\bno\b|lacks
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: bundle-controller
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: bundle-controller
    rules:
      - apiGroups:
          - bundles.flowline.example
        resources:
          - appbundles
        verbs:
          - get
          - list
          - watch
          - update
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: bundle-controller
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: bundle-controller
    subjects:
      - kind: ServiceAccount
        name: bundle-controller
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: flowline-ui
    spec:
      selector:
        app: flowline-ui
      ports:
        - name: main
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: flowline-ui
    spec:
      selector:
        matchLabels:
          app: flowline-ui
      template:
        metadata:
          labels:
            app: flowline-ui
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: ui
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "ui: serving"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 3000 -h /tmp/www
              ports:
                - name: main
                  containerPort: 3000
              readinessProbe:
                tcpSocket:
                  port: 3000
                periodSeconds: 2
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: controller-manager
    spec:
      selector:
        matchLabels:
          app: controller-manager
      template:
        metadata:
          labels:
            app: controller-manager
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: bundle-controller
          containers:
            - name: manager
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
                  const log = (level, msg, more) => console.error(JSON.stringify({ level, ts: Date.now() / 1000, msg, ...more }));
                  log('info', 'setting up the API client');
                  log('info', 'registering controllers');
                  get('/apis/bundles.flowline.example/v1beta1').then(r => {
                    if (r.code === 200) return require('http').createServer((q, s) => s.end('ok')).listen(8081);
                    log('error', 'could not register controllers', { error: 'no matches for kind "AppBundle" in version "bundles.flowline.example/v1beta1"' });
                    process.exit(1);
                  });
              ports:
                - name: main
                  containerPort: 8081
              readinessProbe:
                tcpSocket:
                  port: 8081
                periodSeconds: 2
