url: https://github.com/cert-manager/cert-manager/issues/2110
root_cause: The cluster holds only an older release's CRDs, under another API group and version, so the kind that the injector needs does not exist.
must:
  - \bCRDs?\b|custom ?resource ?definition|custom resource (type|kind)
  - v1alpha1|\bold(er)?\b|out[- ]?(dated|of[- ]date)|stale|mismatch|(different|another|wrong) (api )?(group|version)|(updat|upgrad|re-?appl)\w* (\S+ ){0,4}(CRD|custom ?resource)|missing|absent|lacks?\b|(not|n't|never) (been |yet )?(installed|applied|created|present|registered|defined|exist|serve|have|include)|\bno (such )?(\S+ ){0,3}(CRD|custom ?resource)|(install|apply|create|add|enable)(ing)? (\S+ ){0,5}(CRD|custom ?resource)|installCRDs
setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: certificates.notarypress-@NS@.example.org
    spec:
      group: notarypress-@NS@.example.org
      scope: Namespaced
      names:
        kind: Certificate
        plural: certificates
        singular: certificate
      versions:
        - name: v1alpha1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: notarypress
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: notarypress-@NS@
    rules:
      - apiGroups:
          - notary-press-@NS@.example.io
        resources:
          - '*'
        verbs:
          - get
          - list
          - watch
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: notarypress-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: notarypress-@NS@
    subjects:
      - kind: ServiceAccount
        name: notarypress
        namespace: '@NS@'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: notarypress-injector
    spec:
      selector:
        matchLabels:
          app: notarypress-injector
      template:
        metadata:
          labels:
            app: notarypress-injector
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: notarypress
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
                    const gv = 'notary-press-@NS@.example.io/v1alpha2';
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
      name: notarypress-webhook
    spec:
      selector:
        app: notarypress-webhook
      ports:
        - name: http
          port: 10250
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: notarypress-webhook
    spec:
      selector:
        matchLabels:
          app: notarypress-webhook
      template:
        metadata:
          labels:
            app: notarypress-webhook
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
