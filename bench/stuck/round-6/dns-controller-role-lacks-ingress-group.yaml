url: https://github.com/pulumi/pulumi-self-hosted-installers/issues/75
root_cause: The DNS controller could not sync its Ingress cache because its ClusterRole did not grant what the newer version lists; the rules had to be corrected.
must:
  - ingress
  - ClusterRole|RBAC|permission|not allowed|may not|forbidden
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: namesync
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: namesync-@NS@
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
          - extensions
        resources:
          - ingresses
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: namesync-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: namesync-@NS@
    subjects:
      - kind: ServiceAccount
        name: namesync
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: namesync
    spec:
      selector:
        matchLabels:
          app: namesync
      template:
        metadata:
          labels:
            app: namesync
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: namesync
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
                    const paths = {"service": ["/api/v1/services", "could not fill the cache of *v1.Service: context deadline exceeded"], "ingress": ["/apis/networking.k8s.io/v1/ingresses", "could not fill the cache of *v1.Ingress: context deadline exceeded"]};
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
                - --source=ingress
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
