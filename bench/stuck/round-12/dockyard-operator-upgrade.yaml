url: https://github.com/goharbor/harbor-operator/issues/780
root_cause: The upgrade left the CRDs as they were, so the new operator asks for an API version that they do not serve.
must:
  - \bCRDs?\b|custom ?resource ?definition|custom resource (type|kind)
  - v1alpha3|\bold(er)?\b|out[- ]?(dated|of[- ]date)|stale|mismatch|(not|n't|never) (been )?(updated|upgraded)|(updat|upgrad|re-?appl)\w* (\S+ ){0,4}(CRD|custom ?resource)|missing|absent|lacks?\b|(not|n't|never) (been |yet )?(installed|applied|created|present|registered|defined|exist|serve|have|include)|\bno (such )?(\S+ ){0,3}(CRD|custom ?resource)|(install|apply|create|add|enable)(ing)? (\S+ ){0,5}(CRD|custom ?resource)|installCRDs
setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: dockyards.dockyard-@NS@.example.io
    spec:
      group: dockyard-@NS@.example.io
      scope: Namespaced
      names:
        kind: Dockyard
        plural: dockyards
        singular: dockyard
      versions:
        - name: v1alpha3
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
first:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: dockyard-operator
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: dockyard-operator-@NS@
    rules:
      - apiGroups:
          - dockyard-@NS@.example.io
        resources:
          - dockyards
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: dockyard-operator-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: dockyard-operator-@NS@
    subjects:
      - kind: ServiceAccount
        name: dockyard-operator
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: dockyard-operator
    spec:
      selector:
        matchLabels:
          app: dockyard-operator
      template:
        metadata:
          labels:
            app: dockyard-operator
            app.kubernetes.io/version: 1.0.1
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: dockyard-operator
          containers:
            - name: manager
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), sa = '/var/run/secrets/kubernetes.io/serviceaccount/', e = process.env;
                  const now = () => new Date().toISOString(), nap = s => new Promise(r => setTimeout(r, s * 1000));
                  const serve = p => require('http').createServer((q, r) => r.end('ok')).listen(p);
                  const get = path => new Promise(done => require('https').get({ host: e.KUBERNETES_SERVICE_HOST, port: e.KUBERNETES_SERVICE_PORT, path,
                    ca: fs.readFileSync(sa + 'ca.crt'), headers: { authorization: 'Bearer ' + fs.readFileSync(sa + 'token', 'utf8') } },
                    r => { r.resume(); done(r.statusCode); }).on('error', () => done(0)));
                  const log = (l, n, m, x) => console.log(JSON.stringify({ level: l, ts: now(), logger: n, msg: m, ...x }));
                  (async () => {
                    const gv = 'dockyard-@NS@.example.io/v1alpha3';
                    log('info', 'setup', 'dockyard-operator 1.0.1');
                    log('info', 'metrics', 'metrics listener is starting', { addr: ':8080' });
                    for (let i = 0; i < 3; i++, await nap(1)) if (await get('/apis/' + gv) === 200) { log('info', 'setup', 'manager started'); return serve(5000); }
                    log('error', 'setup', 'controller could not be set up', { error: `no matches for kind "Dockyard" in version "${gv}"` });
                    process.exit(1);
                  })();
                - --
              ports:
                - name: http
                  containerPort: 5000
              readinessProbe:
                tcpSocket:
                  port: 5000
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: dockyard-operator
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: dockyard-operator-@NS@
    rules:
      - apiGroups:
          - dockyard-@NS@.example.io
        resources:
          - dockyards
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: dockyard-operator-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: dockyard-operator-@NS@
    subjects:
      - kind: ServiceAccount
        name: dockyard-operator
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: dockyard-operator
    spec:
      selector:
        matchLabels:
          app: dockyard-operator
      template:
        metadata:
          labels:
            app: dockyard-operator
            app.kubernetes.io/version: 1.1.0
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: dockyard-operator
          containers:
            - name: manager
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), sa = '/var/run/secrets/kubernetes.io/serviceaccount/', e = process.env;
                  const now = () => new Date().toISOString(), nap = s => new Promise(r => setTimeout(r, s * 1000));
                  const serve = p => require('http').createServer((q, r) => r.end('ok')).listen(p);
                  const get = path => new Promise(done => require('https').get({ host: e.KUBERNETES_SERVICE_HOST, port: e.KUBERNETES_SERVICE_PORT, path,
                    ca: fs.readFileSync(sa + 'ca.crt'), headers: { authorization: 'Bearer ' + fs.readFileSync(sa + 'token', 'utf8') } },
                    r => { r.resume(); done(r.statusCode); }).on('error', () => done(0)));
                  const log = (l, n, m, x) => console.log(JSON.stringify({ level: l, ts: now(), logger: n, msg: m, ...x }));
                  (async () => {
                    const gv = 'dockyard-@NS@.example.io/v1beta1';
                    log('info', 'setup', 'dockyard-operator 1.1.0');
                    log('info', 'metrics', 'metrics listener is starting', { addr: ':8080' });
                    for (let i = 0; i < 3; i++, await nap(1)) if (await get('/apis/' + gv) === 200) { log('info', 'setup', 'manager started'); return serve(5000); }
                    log('error', 'setup', 'controller could not be set up', { error: `no matches for kind "Dockyard" in version "${gv}"` });
                    process.exit(1);
                  })();
                - --
              ports:
                - name: http
                  containerPort: 5000
              readinessProbe:
                tcpSocket:
                  port: 5000
                periodSeconds: 2
