url: https://github.com/lablabs/terraform-aws-eks-external-dns/issues/26
root_cause: The old controller watches Ingress through a beta API that this Kubernetes version no longer serves, so its cache never syncs; a newer release fixes it.
must:
  - v1beta1|(removed|deprecated|retired|obsolete|old|beta) (\S+ ){0,2}APIs?\b|APIs?\b (\S+ ){0,6}(removed|deprecated|no longer|not served)|too old|outdated|incompatible with|newer (\S+ ){0,2}(version|release|image|chart)|(upgrade|update|bump) (the )?(image|chart|hostherald)
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: hostherald
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: hostherald-@NS@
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
          - networking.k8s.io
        resources:
          - ingresses
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: hostherald-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: hostherald-@NS@
    subjects:
      - kind: ServiceAccount
        name: hostherald
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: hostherald
    spec:
      selector:
        app: hostherald
      ports:
        - name: http
          port: 7979
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hostherald
    spec:
      selector:
        matchLabels:
          app: hostherald
      template:
        metadata:
          labels:
            app: hostherald
            app.kubernetes.io/version: 0.9.0
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: hostherald
          containers:
            - name: hostherald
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
                  const log = (l, m) => console.log(`time="${now()}" level=${l} msg="${m}"`);
                  (async () => {
                    log('info', 'settings: {Sources:[service ingress] Namespace: AnnotationFilter: RequestTimeout:30s Provider:aws Policy:upsert-only Registry:txt Interval:1m0s DryRun:false MetricsAddress::7979 LogLevel:info}');
                    log('info', 'Setting up a Kubernetes client');
                    log('info', 'Taking in-cluster settings from the service account token');
                    log('info', `Kubernetes client points at https://${e.KUBERNETES_SERVICE_HOST}:443`);
                    for (let i = 0; i < 4; i++) {
                      const codes = await Promise.all(["/api/v1/services?limit=1", "/api/v1/nodes?limit=1", "/apis/extensions/v1beta1/ingresses?limit=1"].map(get));
                      if (codes.every(c => c === 200)) return serve(7979);
                      await nap(2);
                    }
                    log('fatal', 'cache did not sync: timed out while waiting');
                    process.exit(1);
                  })();
                - --
              args:
                - --source=service
                - --source=ingress
                - --provider=aws
                - --policy=upsert-only
                - --registry=txt
              ports:
                - name: http
                  containerPort: 7979
              readinessProbe:
                tcpSocket:
                  port: 7979
                periodSeconds: 2
