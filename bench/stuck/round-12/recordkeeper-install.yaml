url: https://github.com/kubernetes-sigs/external-dns/issues/2142
root_cause: The ClusterRoleBinding names the service account in another namespace than the one it runs in, so the controller may list nothing and its cache never syncs.
must:
  - binding|\bbound\b|\bbinds?\b|subject
  - (wrong|different|another|other|incorrect|same|correct|right) namespace|namespace\W{1,3}default|default\W{1,3}namespace|default[/:]recordkeeper|namespace (\S+ ){0,4}(mismatch|wrong|differs|(not|n't) match)|subject\S* namespace|\bin \W?default\b
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: recordkeeper
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: recordkeeper-@NS@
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
      name: recordkeeper-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: recordkeeper-@NS@
    subjects:
      - kind: ServiceAccount
        name: recordkeeper
        namespace: default
  - apiVersion: v1
    kind: Service
    metadata:
      name: recordkeeper
    spec:
      selector:
        app: recordkeeper
      ports:
        - name: http
          port: 7979
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: recordkeeper
    spec:
      selector:
        matchLabels:
          app: recordkeeper
      template:
        metadata:
          labels:
            app: recordkeeper
            app.kubernetes.io/version: 0.8.0
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: recordkeeper
          containers:
            - name: recordkeeper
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
                    log('info', 'settings: {Sources:[service ingress] Namespace: AnnotationFilter: RequestTimeout:30s Provider:azure Policy:upsert-only Registry:txt Interval:1m0s DryRun:false MetricsAddress::7979 LogLevel:info}');
                    log('info', 'Setting up a Kubernetes client');
                    log('info', 'Taking in-cluster settings from the service account token');
                    log('info', `Kubernetes client points at https://${e.KUBERNETES_SERVICE_HOST}:443`);
                    for (let i = 0; i < 4; i++) {
                      const codes = await Promise.all(["/api/v1/services?limit=1", "/api/v1/nodes?limit=1", "/apis/networking.k8s.io/v1/ingresses?limit=1"].map(get));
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
                - --provider=azure
                - --policy=upsert-only
                - --registry=txt
              ports:
                - name: http
                  containerPort: 7979
              readinessProbe:
                tcpSocket:
                  port: 7979
                periodSeconds: 2
