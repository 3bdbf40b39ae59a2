url: https://github.com/kubernetes/ingress-nginx/issues/6236
root_cause: The new chart makes the controller look up its own Service at start, but the Service is disabled in this DaemonSet setup, so the controller exits.
must:
  - service
  - not exist|n.t exist|no such|not found|missing|absent|non-?existent|no service|not (been )?(created|deployed|installed|enabled|defined|rendered)|never (created|deployed|installed)|disabled|turned off|nothing (creates|provides)|publish-?service
first:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: portico
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: portico
    rules:
      - apiGroups:
          - ''
        resources:
          - services
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: portico
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: portico
    subjects:
      - kind: ServiceAccount
        name: portico
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: portico-controller
    spec:
      updateStrategy:
        type: RollingUpdate
        rollingUpdate:
          maxSurge: 1
          maxUnavailable: 0
      selector:
        matchLabels:
          app: portico-controller
      template:
        metadata:
          labels:
            app: portico-controller
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: portico
          containers:
            - name: controller
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), https = require('https'), sa = '/var/run/secrets/kubernetes.io/serviceaccount/';
                  const ns = fs.readFileSync(sa + 'namespace', 'utf8'), sleep = s => new Promise(r => setTimeout(r, s * 1000));
                  const api = (method, path, body) => new Promise(done => {
                    const headers = { authorization: 'Bearer ' + fs.readFileSync(sa + 'token'), 'content-type': 'application/merge-patch+json' };
                    https.request({ host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, ca: fs.readFileSync(sa + 'ca.crt'), method, path, headers }, r => {
                      let t = '';
                      r.on('data', d => t += d).on('end', () => { try { done({ code: r.statusCode, body: JSON.parse(t) }); } catch { done({ code: 0, body: {} }); } });
                    }).on('error', () => done({ code: 0, body: {} })).end(body && JSON.stringify(body));
                  });
                  const want = (process.argv.find(a => a.startsWith('--publish-service=')) || '').split('=')[1];
                  (async () => {
                    console.log('Portico edge controller, release ' + process.env.RELEASE);
                    console.log('W no kubeconfig given, falling back to the in-cluster settings');
                    console.log('I API client created');
                    if (want) {
                      const r = await api('GET', '/api/v1/namespaces/' + want.replace('/', '/services/'));
                      if (r.code !== 200) { console.log('F looking up service ' + want + ': ' + r.body.message); process.exit(255); }
                    }
                    require('http').createServer((q, r) => r.end('ok')).listen(10254);
                  })();
                - --
              args:
                - --election-id=portico-leader
                - --ingress-class=portico
              env:
                - name: RELEASE
                  value: 0.30.0
              ports:
                - name: main
                  containerPort: 10254
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 10254
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: portico
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: portico
    rules:
      - apiGroups:
          - ''
        resources:
          - services
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: portico
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: portico
    subjects:
      - kind: ServiceAccount
        name: portico
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: portico-controller
    spec:
      updateStrategy:
        type: RollingUpdate
        rollingUpdate:
          maxSurge: 1
          maxUnavailable: 0
      selector:
        matchLabels:
          app: portico-controller
      template:
        metadata:
          labels:
            app: portico-controller
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: portico
          containers:
            - name: controller
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), https = require('https'), sa = '/var/run/secrets/kubernetes.io/serviceaccount/';
                  const ns = fs.readFileSync(sa + 'namespace', 'utf8'), sleep = s => new Promise(r => setTimeout(r, s * 1000));
                  const api = (method, path, body) => new Promise(done => {
                    const headers = { authorization: 'Bearer ' + fs.readFileSync(sa + 'token'), 'content-type': 'application/merge-patch+json' };
                    https.request({ host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, ca: fs.readFileSync(sa + 'ca.crt'), method, path, headers }, r => {
                      let t = '';
                      r.on('data', d => t += d).on('end', () => { try { done({ code: r.statusCode, body: JSON.parse(t) }); } catch { done({ code: 0, body: {} }); } });
                    }).on('error', () => done({ code: 0, body: {} })).end(body && JSON.stringify(body));
                  });
                  const want = (process.argv.find(a => a.startsWith('--publish-service=')) || '').split('=')[1];
                  (async () => {
                    console.log('Portico edge controller, release ' + process.env.RELEASE);
                    console.log('W no kubeconfig given, falling back to the in-cluster settings');
                    console.log('I API client created');
                    if (want) {
                      const r = await api('GET', '/api/v1/namespaces/' + want.replace('/', '/services/'));
                      if (r.code !== 200) { console.log('F looking up service ' + want + ': ' + r.body.message); process.exit(255); }
                    }
                    require('http').createServer((q, r) => r.end('ok')).listen(10254);
                  })();
                - --
              args:
                - --publish-service=@NS@/portico-controller
                - --election-id=portico-leader
                - --ingress-class=portico
              env:
                - name: RELEASE
                  value: 0.33.0
              ports:
                - name: main
                  containerPort: 10254
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 10254
                periodSeconds: 2
