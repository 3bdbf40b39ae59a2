url: https://github.com/actions/actions-runner-controller/pull/2293
root_cause: The newer manager starts controllers for custom resources whose CRDs the chart does not ship; those controllers had to be turned off, or the CRDs installed.
must:
  - WorkerPool|pools\.buildfarm
  - CRD|CustomResourceDefinition|custom resource
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: buildfarm
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: buildfarm
    rules:
      - apiGroups:
          - pools.buildfarm.example.com
        resources:
          - workerpools
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - ''
        resources:
          - pods
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: buildfarm
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: buildfarm
    subjects:
      - kind: ServiceAccount
        name: buildfarm
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: buildfarm
    spec:
      selector:
        matchLabels:
          app: buildfarm
      template:
        metadata:
          labels:
            app: buildfarm
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: buildfarm
          containers:
            - name: manager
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
                    const log = (...a) => console.log([now(), ...a].join('\t'));
                    log('INFO', 'metrics', 'listening', '{"addr": "127.0.0.1:8080"}');
                    log('INFO', 'setup', 'no log level was given; using debug');
                    const res = await api('/apis/pools.buildfarm.example.com/v1alpha1');
                    if (!res.ok) {
                      log('ERROR', 'setup', 'cannot set up a controller', JSON.stringify({ controller: 'WorkerPool', error: 'no matches for kind "WorkerPool" in version "pools.buildfarm.example.com/v1alpha1"' }));
                      console.log('main.main\n\t/workspace/main.go:281\nruntime.main\n\t/usr/local/go/src/runtime/proc.go:250');
                      process.exit(1);
                    }
                    http.createServer((q, r) => r.end('ok')).listen(8081);
                  })();
                - --
              args:
                - --sync-period=1m
              env:
                - name: NODE_EXTRA_CA_CERTS
                  value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 8081
                periodSeconds: 3
