url: https://github.com/kubernetes-sigs/external-dns/issues/2490
root_cause: The DNS controller was given a source whose custom resource is not in the cluster, so its cache never syncs; the source had to be dropped or its CRD installed.
must:
  - portico
  - CRD|CustomResourceDefinition|custom resource|not served
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: zonekeeper
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: zonekeeper-@NS@
    rules:
      - apiGroups:
          - ''
        resources:
          - services
          - endpoints
          - pods
          - nodes
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - portico.example.com
        resources:
          - hosts
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: zonekeeper-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: zonekeeper-@NS@
    subjects:
      - kind: ServiceAccount
        name: zonekeeper
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: zonekeeper
    spec:
      selector:
        matchLabels:
          app: zonekeeper
      template:
        metadata:
          labels:
            app: zonekeeper
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: zonekeeper
          containers:
            - name: namesync
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), http = require('http');
                  const token = fs.readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/token', 'utf8');
                  const api = (path, init) => fetch('https://' + process.env.KUBERNETES_SERVICE_HOST + path, { ...init, headers: { authorization: 'Bearer ' + token, 'content-type': 'application/merge-patch+json' } });
                  const sleep = (s) => new Promise((r) => setTimeout(r, s * 1000));
                  const now = () => new Date().toISOString();
                  (async () => {
                    const log = (level, msg) => console.log('time="' + now() + '" level=' + level + ' msg="' + msg + '"');
                    const paths = {"service": ["/api/v1/services", "the caches did not fill: gave up waiting"], "portico-host": ["/apis/portico.example.com/v2/hosts", "the caches did not fill: gave up waiting"]};
                    const sources = process.argv.filter((a) => a.startsWith('--source=')).map((a) => a.slice(9));
                    log('info', 'settings: sources=[' + sources.join(' ') + '] provider=inmemory interval=1m0s');
                    log('info', 'Using the in-cluster service account');
                    http.createServer((q, r) => r.end('ok')).listen(7979);
                    for (const s of sources) {
                      const [path, failure] = paths[s];
                      if (!(await api(path + '?limit=1')).ok) { await sleep(2); log('fatal', failure); process.exit(1); }
                    }
                    log('info', 'Every record is current');
                  })();
                - --
              args:
                - --source=service
                - --source=portico-host
                - --provider=inmemory
              env:
                - name: NODE_EXTRA_CA_CERTS
                  value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 7979
                periodSeconds: 3
                initialDelaySeconds: 8
