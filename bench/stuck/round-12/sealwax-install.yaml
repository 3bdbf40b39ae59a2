url: https://github.com/cert-manager/cert-manager/issues/2773
root_cause: The chart does not install its CRDs and nobody applied them first, so the injector cannot start.
must:
  - \bCRDs?\b|custom ?resource ?definition|custom resource (type|kind)
  - missing|absent|lacks?\b|(not|n't|never) (been |yet )?(installed|applied|created|present|registered|defined|exist|serve|have|include)|\bno (such )?(\S+ ){0,3}(CRD|custom ?resource)|(install|apply|create|add|enable)(ing)? (\S+ ){0,5}(CRD|custom ?resource)|installCRDs
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: sealwax
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: sealwax-@NS@
    rules:
      - apiGroups:
          - sealwax.example.io
        resources:
          - '*'
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: sealwax-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: sealwax-@NS@
    subjects:
      - kind: ServiceAccount
        name: sealwax
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: sealwax
    spec:
      selector:
        matchLabels:
          app: sealwax
      template:
        metadata:
          labels:
            app: sealwax
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: sealwax
          containers:
            - name: controller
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
                  serve(9402);
                  (async () => {
                    console.log(`I ${now()} 1 boot.go:64] controller is starting`);
                    for (;; await nap(4)) for (const k of ['Issuer', 'Certificate', 'ClusterIssuer', 'Order', 'Challenge']) {
                      const r = k.toLowerCase() + 's', c = await get('/apis/sealwax.example.io/v1alpha2/' + r);
                      if (c === 404) console.log(`E ${now()} 1 watcher.go:149] listing *v1alpha2.${k} failed: the server could not find the requested resource (get ${r}.sealwax.example.io)`);
                    }
                  })();
                - --
              ports:
                - name: http
                  containerPort: 9402
              readinessProbe:
                tcpSocket:
                  port: 9402
                periodSeconds: 2
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: sealwax-injector
    spec:
      selector:
        matchLabels:
          app: sealwax-injector
      template:
        metadata:
          labels:
            app: sealwax-injector
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: sealwax
          containers:
            - name: injector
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
                  (async () => {
                    const gv = 'sealwax.example.io/v1alpha2';
                    console.log(`I ${now()} 1 boot.go:71] CA injector is starting`);
                    if (await get('/apis/' + gv) === 200) return serve(9402);
                    console.log(`F ${now()} 1 boot.go:118] controllers could not be registered: no matches for kind "Certificate" in version "${gv}"`);
                    process.exit(255);
                  })();
                - --
              ports:
                - name: http
                  containerPort: 9402
              readinessProbe:
                tcpSocket:
                  port: 9402
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: sealwax-webhook
    spec:
      selector:
        app: sealwax-webhook
      ports:
        - name: http
          port: 10250
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: sealwax-webhook
    spec:
      selector:
        matchLabels:
          app: sealwax-webhook
      template:
        metadata:
          labels:
            app: sealwax-webhook
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: webhook
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "I listening for secure connections on :10250"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 10250 -h /tmp/www
              ports:
                - name: http
                  containerPort: 10250
              readinessProbe:
                tcpSocket:
                  port: 10250
                periodSeconds: 2
