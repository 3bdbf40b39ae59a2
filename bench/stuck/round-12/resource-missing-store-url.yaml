url: https://github.com/mattermost/mattermost/issues/23499
root_cause: The custom resource gave no url for its external file store, so the operator stayed in "reconciling" and created nothing.
must:
  - \burl\b
  - file[ -]?store|external stor
setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: parleys.@NS@.parley.example.com
    spec:
      group: '@NS@.parley.example.com'
      scope: Namespaced
      names:
        kind: Parley
        plural: parleys
        singular: parley
      versions:
        - name: v1
          served: true
          storage: true
          subresources:
            status: {}
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: parley-operator
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: parley-operator
    rules:
      - apiGroups:
          - '@NS@.parley.example.com'
        resources:
          - parleys
          - parleys/status
        verbs:
          - get
          - list
          - patch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: parley-operator
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: parley-operator
    subjects:
      - kind: ServiceAccount
        name: parley-operator
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: parley-operator
    spec:
      selector:
        matchLabels:
          app: parley-operator
      template:
        metadata:
          labels:
            app: parley-operator
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: parley-operator
          containers:
            - name: operator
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
                  const base = '/apis/' + process.env.GROUP + '/v1/namespaces/' + ns + '/parleys';
                  const log = (level, msg, more) => console.log(JSON.stringify({ level, msg, ...more }));
                  (async () => {
                    log('info', 'parley-operator 1.20 started');
                    for (;; await sleep(3)) for (const p of (await api('GET', base)).body.items || []) {
                      const name = p.metadata.name, store = p.spec.fileStore.external;
                      log('info', 'reconciling', { name });
                      const blank = ['bucket', 'url', 'secret'].find(f => !store[f]);
                      await api('PATCH', base + '/' + name + '/status', { status: { state: blank ? 'reconciling' : 'stable' } });
                      if (blank) log('error', 'reconcile failed', { name, error: 'checking the file store: the external store has an empty ' + blank });
                    }
                  })();
                - --
              env:
                - name: GROUP
                  value: '@NS@.parley.example.com'
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: parley-store
    stringData:
      accesskey: example
      secretkey: example
  - apiVersion: '@NS@.parley.example.com/v1'
    kind: Parley
    metadata:
      name: parley
    spec:
      version: 7.10.0
      size: 100users
      fileStore:
        external:
          bucket: parley-files
          secret: parley-store
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: parley-wait
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: parley-wait
    rules:
      - apiGroups:
          - '@NS@.parley.example.com'
        resources:
          - parleys
        verbs:
          - get
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: parley-wait
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: parley-wait
    subjects:
      - kind: ServiceAccount
        name: parley-wait
        namespace: '@NS@'
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: parley-wait
      annotations:
        helm.sh/hook: post-install
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: parley-wait
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          serviceAccountName: parley-wait
          containers:
            - name: wait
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
                  const base = '/apis/' + process.env.GROUP + '/v1/namespaces/' + ns + '/parleys';
                  (async () => {
                    for (;; await sleep(3)) {
                      const state = (await api('GET', base + '/parley')).body.status?.state;
                      console.log('parley: ' + (state || 'no state yet'));
                      if (state === 'stable') return;
                    }
                  })();
                - --
              env:
                - name: GROUP
                  value: '@NS@.parley.example.com'
