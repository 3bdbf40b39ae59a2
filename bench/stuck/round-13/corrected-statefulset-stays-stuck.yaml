url: https://github.com/kubernetes/kubernetes/issues/60164
root_cause: The StatefulSet now has a good image, but its controller waits for the pod of the earlier broken revision to become ready and never replaces it; that pod has to be deleted by hand.
must:
  - (delet|remov|recreat)\w*\W+(\w+\W+){0,5}(pod|cairn-1)|(pod|cairn-1)\W+(\w+\W+){0,8}(deleted|delete it)|\b(old|older|previous|earlier|outdated|stale|former|superseded)\W+(\w+\W+){0,3}(revision|template|spec|image)|(not|never|won.t) (be )?replace
setup:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: deployer
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: deployer
    rules:
      - apiGroups:
          - apps
        resources:
          - statefulsets
        verbs:
          - get
          - patch
      - apiGroups:
          - ''
        resources:
          - pods
        verbs:
          - get
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: deployer
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: deployer
    subjects:
      - kind: ServiceAccount
        name: deployer
        namespace: '@NS@'
first:
  - apiVersion: v1
    kind: Service
    metadata:
      name: cairn
    spec:
      clusterIP: None
      selector:
        app: cairn
      ports:
        - name: main
          port: 7000
          targetPort: 7000
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: cairn
    spec:
      replicas: 2
      serviceName: cairn
      selector:
        matchLabels:
          app: cairn
      template:
        metadata:
          labels:
            app: cairn
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: cairn
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "cairn $VERSION is serving on :7000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 7000 -h /tmp/www
              env:
                - name: VERSION
                  value: 1.0.0
              ports:
                - name: main
                  containerPort: 7000
              readinessProbe:
                tcpSocket:
                  port: 7000
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: cairn
    spec:
      clusterIP: None
      selector:
        app: cairn
      ports:
        - name: main
          port: 7000
          targetPort: 7000
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: cairn
    spec:
      replicas: 2
      serviceName: cairn
      selector:
        matchLabels:
          app: cairn
      template:
        metadata:
          labels:
            app: cairn
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: cairn
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "cairn $VERSION is serving on :7000"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 7000 -h /tmp/www
              env:
                - name: VERSION
                  value: 1.1.0
              ports:
                - name: main
                  containerPort: 7000
              readinessProbe:
                tcpSocket:
                  port: 7000
                periodSeconds: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: release-step
      annotations:
        helm.sh/hook: pre-upgrade
        helm.sh/hook-delete-policy: hook-succeeded
    spec:
      template:
        metadata:
          labels:
            app: release-step
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          serviceAccountName: deployer
          containers:
            - name: step
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), https = require('https');
                  const dir = '/var/run/secrets/kubernetes.io/serviceaccount/', ns = fs.readFileSync(dir + 'namespace', 'utf8');
                  const sleep = ms => new Promise(r => setTimeout(r, ms));
                  const api = (method, path, body, type) => new Promise(done => {
                    const headers = { authorization: 'Bearer ' + fs.readFileSync(dir + 'token', 'utf8'), 'content-type': type || 'application/json' };
                    const req = https.request({ host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, method, path, headers, ca: fs.readFileSync(dir + 'ca.crt') }, res => {
                      let text = '';
                      res.on('data', d => text += d).on('end', () => {
                        let body;
                        try { body = JSON.parse(text); } catch { body = { message: text }; }
                        done({ code: res.statusCode, ok: res.statusCode < 300, body });
                      });
                    });
                    req.on('error', e => done({ code: 0, ok: false, body: { message: e.message } })).end(body && JSON.stringify(body));
                  });
                  // Stands in for the revision between the two: it rolls out a mistyped image and ends.
                  (async () => {
                    const path = '/apis/apps/v1/namespaces/' + ns + '/statefulsets/cairn', image = 'registry.invalid/cairn:1.1.O';
                    const { metadata: { name, labels, annotations }, spec } = (await api('GET', path)).body;
                    spec.template.spec.containers[0].image = image;
                    const res = await api('PATCH', path + '?fieldManager=helm&force=true', { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name, labels, annotations }, spec }, 'application/apply-patch+yaml');
                    if (!res.ok) { console.log(res.body.message); process.exit(1); }
                    while ((await api('GET', '/api/v1/namespaces/' + ns + '/pods/cairn-1')).body.spec?.containers[0].image != image) await sleep(300);
                  })();
