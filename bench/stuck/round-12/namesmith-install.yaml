url: https://github.com/kubernetes-sigs/external-dns/issues/2927
root_cause: The controller is set to read a custom resource as a source, and the CRD for that resource was never applied.
must:
  - \bCRDs?\b|custom ?resource ?definition|custom resource (type|kind)
  - missing|absent|lacks?\b|(not|n't|never) (been |yet )?(installed|applied|created|present|registered|defined|exist|serve|have|include)|\bno (such )?(\S+ ){0,3}(CRD|custom ?resource)|(install|apply|create|add|enable)(ing)? (\S+ ){0,5}(CRD|custom ?resource)|installCRDs
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: namesmith
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: namesmith-@NS@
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
      - apiGroups:
          - namesmith.example.io
        resources:
          - dnsentries
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: namesmith-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: namesmith-@NS@
    subjects:
      - kind: ServiceAccount
        name: namesmith
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: namesmith
    spec:
      selector:
        app: namesmith
      ports:
        - name: http
          port: 7979
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: namesmith
    spec:
      selector:
        matchLabels:
          app: namesmith
      template:
        metadata:
          labels:
            app: namesmith
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: namesmith
          containers:
            - name: namesmith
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
                  const log = (l, m) => console.log(`time="${now()}" level=${l} msg=${JSON.stringify(m)}`);
                  (async () => {
                    const gv = 'namesmith.example.io/v1alpha1';
                    log('info', 'Setting up a Kubernetes client');
                    log('info', 'Taking in-cluster settings from the service account token');
                    log('info', `Kubernetes client points at https://${e.KUBERNETES_SERVICE_HOST}:443`);
                    const c = await get('/apis/' + gv);
                    if (c === 200) return serve(7979);
                    log('fatal', `cannot list the resources of GroupVersion "${gv}": ` + (c === 404 ? 'the server could not find the requested resource' : 'status ' + c));
                    process.exit(1);
                  })();
                - --
              args:
                - --source=ingress
                - --source=crd
                - --provider=cloudflare
                - --registry=txt
              ports:
                - name: http
                  containerPort: 7979
              readinessProbe:
                tcpSocket:
                  port: 7979
                periodSeconds: 2
