url: https://github.com/NVIDIA/nodewright/issues/469
root_cause: After the webhook objects change names, an outgoing pod keeps renewing the bootstrap lease that the incoming pod needs to become ready, and the rolling update never removes the outgoing pod.
must:
  - \blease\b|leader|\block\b
  - \b(old|older|previous|outgoing|earlier|former|existing)\b|Recreate
first:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: hullwright
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: hullwright-leader-election
    rules:
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - get
          - create
          - update
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: hullwright-leader-election
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: hullwright-leader-election
    subjects:
      - kind: ServiceAccount
        name: hullwright
        namespace: '@NS@'
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: hullwright-manager-@NS@
    rules:
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingwebhookconfigurations
        verbs:
          - get
          - patch
        resourceNames:
          - hullwright-validating-@NS@
      - apiGroups:
          - hullwright.example.com
        resources:
          - rolloutpolicies
        verbs:
          - list
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: hullwright-manager-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: hullwright-manager-@NS@
    subjects:
      - kind: ServiceAccount
        name: hullwright
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: hullwright-webhook
    spec:
      selector:
        app: hullwright-manager
      ports:
        - name: main
          port: 443
          targetPort: 9443
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: hullwright-validating-@NS@
    webhooks:
      - name: validate.hullwright.example.com
        admissionReviewVersions:
          - v1
        sideEffects: None
        failurePolicy: Fail
        namespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: '@NS@'
        clientConfig:
          service:
            name: hullwright-webhook
            namespace: '@NS@'
            path: /validate
        rules:
          - apiGroups:
              - hullwright.example.com
            apiVersions:
              - v1
            operations:
              - CREATE
              - UPDATE
            resources:
              - hulls
            scope: Namespaced
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hullwright-manager
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: hullwright-manager
      template:
        metadata:
          labels:
            app: hullwright-manager
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: hullwright
          containers:
            - name: manager
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), https = require('https');
                  const dir = '/var/run/secrets/kubernetes.io/serviceaccount/', ns = fs.readFileSync(dir + 'namespace', 'utf8');
                  const sleep = ms => new Promise(r => setTimeout(r, ms));
                  const api = (method, path, body, type) => new Promise(done => {
                    const headers = { authorization: 'Bearer ' + fs.readFileSync(dir + 'token', 'utf8'), 'content-type': type || 'application/json' };
                    const req = https.request({ host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, method, path, headers, ca: fs.readFileSync(dir + 'ca.crt') }, res => {
                      let text = '';
                      res.on('data', d => text += d).on('end', () => {
                        let body;
                        try { body = JSON.parse(text); } catch { body = { message: text }; }
                        done({ code: res.statusCode, ok: res.statusCode < 300, body });
                      });
                    });
                    req.on('error', e => done({ code: 0, ok: false, body: { message: e.message } })).end(body && JSON.stringify(body));
                  });
                  const { POD_NAME: me, WEBHOOK_CONFIG, WEBHOOK_SERVICE_NAME, WATCH_POLICIES } = process.env;
                  const log = (level, text) => console.log(new Date().toISOString() + '\t' + level + '\t' + text);
                  const name = 'webhook-bootstrap.hullwright.example.com';
                  const leases = '/apis/coordination.k8s.io/v1/namespaces/' + ns + '/leases';
                  const config = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/' + WEBHOOK_CONFIG;
                  let ready = false, leader = false;
                  require('http').createServer((req, res) => res.writeHead(ready ? 200 : 500).end()).listen(8081);
                  async function elect() {
                    const spec = { holderIdentity: me, leaseDurationSeconds: 60, renewTime: new Date().toISOString().replace('Z', '000Z') };
                    const got = await api('GET', leases + '/' + name);
                    if (got.code == 404) return (await api('POST', leases, { metadata: { name }, spec })).ok;
                    if (!got.ok) return leader;
                    if (got.body.spec.holderIdentity != me && Date.now() - Date.parse(got.body.spec.renewTime) < 60000) return false;
                    return (await api('PUT', leases + '/' + name, { ...got.body, spec })).ok;
                  }
                  (async () => {
                    log('INFO', 'setup: manager ' + process.env.VERSION + ' is starting');
                    log('INFO', 'trying to take the leader lease ' + ns + '/' + name);
                    for (let tick = 0; ; tick++, await sleep(1500)) {
                      const was = leader;
                      leader = await elect();
                      if (leader && !was) log('INFO', 'took the lease ' + ns + '/' + name);
                      const got = await api('GET', config), hook = got.ok && got.body.webhooks[0].clientConfig;
                      const mine = hook && hook.service.name == WEBHOOK_SERVICE_NAME;
                      if (mine && leader && !hook.caBundle) {
                        const patch = [{ op: 'add', path: '/webhooks/0/clientConfig/caBundle', value: btoa('ca of ' + WEBHOOK_SERVICE_NAME) }];
                        if ((await api('PATCH', config, patch, 'application/json-patch+json')).ok) log('INFO', 'webhook: certificate issued and CA bundle injected');
                      }
                      ready = Boolean(mine && hook.caBundle);
                      if (tick % 3 != 2) continue;
                      if (mine && !ready) log('ERROR', 'certwatcher: reloading the certificate failed: tls: the key holds no PEM data');
                      if (WATCH_POLICIES) {
                        const res = await api('GET', '/apis/hullwright.example.com/v1/rolloutpolicies');
                        if (res.code == 403) log('ERROR', 'watch failed: ' + res.body.message);
                      }
                    }
                  })();
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
                - name: VERSION
                  value: 0.18.0
                - name: WEBHOOK_SERVICE_NAME
                  value: hullwright-webhook
                - name: WEBHOOK_CONFIG
                  value: hullwright-validating-@NS@
                - name: WATCH_POLICIES
                  value: 'true'
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 8081
                periodSeconds: 2
                timeoutSeconds: 3
                failureThreshold: 1
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: hullwright
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: hullwright-leader-election
    rules:
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - get
          - create
          - update
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: hullwright-leader-election
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: hullwright-leader-election
    subjects:
      - kind: ServiceAccount
        name: hullwright
        namespace: '@NS@'
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: keelhook-manager-@NS@
    rules:
      - apiGroups:
          - admissionregistration.k8s.io
        resources:
          - validatingwebhookconfigurations
        verbs:
          - get
          - patch
        resourceNames:
          - keelhook-validating-@NS@
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: keelhook-manager-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: keelhook-manager-@NS@
    subjects:
      - kind: ServiceAccount
        name: hullwright
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: keelhook-webhook
    spec:
      selector:
        app: hullwright-manager
      ports:
        - name: main
          port: 443
          targetPort: 9443
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: keelhook-validating-@NS@
    webhooks:
      - name: validate.hullwright.example.com
        admissionReviewVersions:
          - v1
        sideEffects: None
        failurePolicy: Fail
        namespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: '@NS@'
        clientConfig:
          service:
            name: keelhook-webhook
            namespace: '@NS@'
            path: /validate
        rules:
          - apiGroups:
              - hullwright.example.com
            apiVersions:
              - v1
            operations:
              - CREATE
              - UPDATE
            resources:
              - hulls
            scope: Namespaced
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hullwright-manager
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: hullwright-manager
      template:
        metadata:
          labels:
            app: hullwright-manager
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: hullwright
          containers:
            - name: manager
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), https = require('https');
                  const dir = '/var/run/secrets/kubernetes.io/serviceaccount/', ns = fs.readFileSync(dir + 'namespace', 'utf8');
                  const sleep = ms => new Promise(r => setTimeout(r, ms));
                  const api = (method, path, body, type) => new Promise(done => {
                    const headers = { authorization: 'Bearer ' + fs.readFileSync(dir + 'token', 'utf8'), 'content-type': type || 'application/json' };
                    const req = https.request({ host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, method, path, headers, ca: fs.readFileSync(dir + 'ca.crt') }, res => {
                      let text = '';
                      res.on('data', d => text += d).on('end', () => {
                        let body;
                        try { body = JSON.parse(text); } catch { body = { message: text }; }
                        done({ code: res.statusCode, ok: res.statusCode < 300, body });
                      });
                    });
                    req.on('error', e => done({ code: 0, ok: false, body: { message: e.message } })).end(body && JSON.stringify(body));
                  });
                  const { POD_NAME: me, WEBHOOK_CONFIG, WEBHOOK_SERVICE_NAME, WATCH_POLICIES } = process.env;
                  const log = (level, text) => console.log(new Date().toISOString() + '\t' + level + '\t' + text);
                  const name = 'webhook-bootstrap.hullwright.example.com';
                  const leases = '/apis/coordination.k8s.io/v1/namespaces/' + ns + '/leases';
                  const config = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/' + WEBHOOK_CONFIG;
                  let ready = false, leader = false;
                  require('http').createServer((req, res) => res.writeHead(ready ? 200 : 500).end()).listen(8081);
                  async function elect() {
                    const spec = { holderIdentity: me, leaseDurationSeconds: 60, renewTime: new Date().toISOString().replace('Z', '000Z') };
                    const got = await api('GET', leases + '/' + name);
                    if (got.code == 404) return (await api('POST', leases, { metadata: { name }, spec })).ok;
                    if (!got.ok) return leader;
                    if (got.body.spec.holderIdentity != me && Date.now() - Date.parse(got.body.spec.renewTime) < 60000) return false;
                    return (await api('PUT', leases + '/' + name, { ...got.body, spec })).ok;
                  }
                  (async () => {
                    log('INFO', 'setup: manager ' + process.env.VERSION + ' is starting');
                    log('INFO', 'trying to take the leader lease ' + ns + '/' + name);
                    for (let tick = 0; ; tick++, await sleep(1500)) {
                      const was = leader;
                      leader = await elect();
                      if (leader && !was) log('INFO', 'took the lease ' + ns + '/' + name);
                      const got = await api('GET', config), hook = got.ok && got.body.webhooks[0].clientConfig;
                      const mine = hook && hook.service.name == WEBHOOK_SERVICE_NAME;
                      if (mine && leader && !hook.caBundle) {
                        const patch = [{ op: 'add', path: '/webhooks/0/clientConfig/caBundle', value: btoa('ca of ' + WEBHOOK_SERVICE_NAME) }];
                        if ((await api('PATCH', config, patch, 'application/json-patch+json')).ok) log('INFO', 'webhook: certificate issued and CA bundle injected');
                      }
                      ready = Boolean(mine && hook.caBundle);
                      if (tick % 3 != 2) continue;
                      if (mine && !ready) log('ERROR', 'certwatcher: reloading the certificate failed: tls: the key holds no PEM data');
                      if (WATCH_POLICIES) {
                        const res = await api('GET', '/apis/hullwright.example.com/v1/rolloutpolicies');
                        if (res.code == 403) log('ERROR', 'watch failed: ' + res.body.message);
                      }
                    }
                  })();
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
                - name: VERSION
                  value: 0.17.0
                - name: WEBHOOK_SERVICE_NAME
                  value: keelhook-webhook
                - name: WEBHOOK_CONFIG
                  value: keelhook-validating-@NS@
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 8081
                periodSeconds: 2
                timeoutSeconds: 3
                failureThreshold: 1
