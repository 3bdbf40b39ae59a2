url: https://github.com/helm/charts/issues/6639
root_cause: The console keeps its key in a Secret in kube-system, but the chart gives its service account rights only in the release's namespace.
must:
  - forbidden|RBAC|permission|not (allowed|permitted|authori[sz]ed)|(may not|cannot|can't) create|denied|\b(cluster ?)?role|rights
  - secrets?\b|kube-system
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: lookout
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: lookout
    rules:
      - apiGroups:
          - ''
        resources:
          - secrets
          - configmaps
        verbs:
          - get
          - create
          - update
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: lookout
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: lookout
    subjects:
      - kind: ServiceAccount
        name: lookout
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: lookout
    spec:
      selector:
        app: lookout
      ports:
        - name: main
          port: 8443
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: lookout
    spec:
      selector:
        matchLabels:
          app: lookout
      template:
        metadata:
          labels:
            app: lookout
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: lookout
          containers:
            - name: lookout
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), https = require('https');
                  const sa = '/var/run/secrets/kubernetes.io/serviceaccount/';
                  const log = m => console.log(new Date().toISOString().slice(0, 19).replace('T', ' '), m);
                  const api = (method, path, body) => new Promise((ok, bad) => {
                    const headers = { authorization: 'Bearer ' + fs.readFileSync(sa + 'token'), 'content-type': 'application/json' };
                    https.request({ host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, method, path, headers, ca: fs.readFileSync(sa + 'ca.crt') }, r => {
                      let s = '';
                      r.on('data', d => s += d).on('end', () => ok({ code: r.statusCode, json: JSON.parse(s) }));
                    }).on('error', bad).end(body && JSON.stringify(body));
                  });
                  (async () => {
                    log('Supervisor is up');
                    log('Reaching the API server with the in-cluster settings');
                    log('Requests are signed with the service account token');
                    log('API server answered, version ' + (await api('GET', '/version')).json.gitVersion);
                    log('Making a session key');
                    log('Following secret lookout-keyring in namespace kube-system');
                    log('Saving the session key');
                    const r = await api('POST', '/api/v1/namespaces/kube-system/secrets?dryRun=All', { metadata: { name: 'lookout-keyring' } });
                    if (r.code >= 300) {
                      console.error('panic: ' + r.json.message + '\n\ngoroutine 1 [running]:\nlookout/session.(*keyring).init(0xc4203a1e40)\n\t/src/session/keyring.go:118 +0x2c1\nmain.main()\n\t/src/main.go:94 +0x1a7');
                      process.exit(2);
                    }
                    require('http').createServer((q, s) => s.end('ok')).listen(8443);
                  })();
              ports:
                - name: main
                  containerPort: 8443
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8443
                periodSeconds: 2
