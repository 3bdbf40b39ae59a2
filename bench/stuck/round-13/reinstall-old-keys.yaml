url: https://github.com/streamnative/charts/issues/374
root_cause: The Secret with the unseal keys survived the earlier uninstall, so the helper takes the empty store for an existing cluster and tries to join it instead of initialising it.
must:
  - secret|strongbox-unseal-keys
  - left[- ]?(over|behind|from)|stale|earlier|previous|prior|\bold\b|surviv|pre-?exist|predates|older than|already exist|delet(e|ing)|remov(e|ing)
setup:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: strongbox-unseal-keys
    stringData:
      root-token: 065603479df722d9ca9222d846224e2e4e2462eca20b169a
      unseal-0: 2097abe64120a72ea9826a2ed917afc566bc4345813fb8da
      unseal-1: e0d1ffd23a8c005adc447b42203397e1e6a83b32c57a3706
      unseal-2: 44cd481623f6a3ff6fe956511922eb62bf5e7bcf5475cfab
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: strongbox
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: strongbox
    rules:
      - apiGroups:
          - ''
        resources:
          - secrets
        verbs:
          - get
          - create
          - update
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: strongbox
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: strongbox
    subjects:
      - kind: ServiceAccount
        name: strongbox
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: strongbox
    spec:
      clusterIP: None
      publishNotReadyAddresses: true
      selector:
        app: strongbox
      ports:
        - name: main
          port: 8200
          targetPort: 8200
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: strongbox
    spec:
      serviceName: strongbox
      selector:
        matchLabels:
          app: strongbox
      template:
        metadata:
          labels:
            app: strongbox
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: strongbox
          volumes:
            - name: raft
              emptyDir: {}
          containers:
            - name: strongbox
              image: node:slim
              command:
                - node
                - -e
                - |
                  let up = false;
                  const log = (l, m) => console.log(`${new Date().toISOString()} [${l}] core: ${m}`);
                  console.log('==> Strongbox server started, storage: raft');
                  require('http').createServer(async (q, r) => {
                    if (q.url == '/init') up = true;
                    if (q.url == '/join') {
                      log('INFO', 'trying a possible raft leader: http://strongbox:8200');
                      const s = await fetch('http://strongbox:8200/challenge').then(x => x.status, () => 0);
                      if (s == 200) up = true;
                      else log('WARN', `join failed: the bootstrap challenge ${s ? 'returned ' + s + ', the peer is sealed' : 'got no reply'}`);
                    }
                    if (q.url == '/health' && !up) log('INFO', 'no seal settings stored, not initialized');
                    r.statusCode = up ? 200 : q.url == '/join' ? 500 : 503;
                    r.end();
                  }).listen(8200);
              ports:
                - containerPort: 8200
              readinessProbe:
                httpGet:
                  path: /health
                  port: 8200
                periodSeconds: 5
              volumeMounts:
                - name: raft
                  mountPath: /strongbox/file
            - name: unsealer
              image: node:slim
              command:
                - node
                - -e
                - |
                  const log = (l, m) => console.log(`time="${new Date().toISOString()}" level=${l} msg="${m}"`);
                  const token = require('fs').readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/token', 'utf8');
                  (async () => {
                    log('info', 'metrics are served on :9091/metrics');
                    for (let done = false; !done; await new Promise(r => setTimeout(r, 4000))) {
                      try {
                        const s = await fetch(`https://kubernetes.default.svc/api/v1/namespaces/@NS@/secrets/${process.env.KEY_STORE_SECRET}`, { headers: { authorization: 'Bearer ' + token } });
                        await s.text();
                        log('info', s.ok ? 'joining the raft cluster' : 'initializing the store');
                        const r = await fetch('http://127.0.0.1:8200' + (s.ok ? '/join' : '/init'));
                        done = r.ok;
                        if (!done) log('error', `could not join the leader: status ${r.status}, raft join failed`);
                      } catch (e) { log('warning', 'the server is not answering yet'); }
                    }
                    setInterval(() => {}, 1e6);
                  })();
              env:
                - name: KEY_STORE
                  value: k8s
                - name: KEY_STORE_SECRET
                  value: strongbox-unseal-keys
                - name: AUTO_INIT
                  value: 'true'
                - name: NODE_EXTRA_CA_CERTS
                  value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
