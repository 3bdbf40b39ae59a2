url: https://github.com/oracle/weblogic-kubernetes-operator/issues/345
root_cause: Another Service already holds the node port the domain asks for, so the operator stops after the admin server and never creates the managed servers.
must:
  - node ?-?port|\b30071\b
  - already|allocated|in use|taken|conflict|clash|collid|collision|(used|held|owned) by|reports-console
setup:
  - apiVersion: v1
    kind: Service
    metadata:
      name: reports-console
    spec:
      type: NodePort
      selector:
        app: reports-console
      ports:
        - name: main
          port: 7001
          targetPort: 7001
          nodePort: 30071
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: reports-console
    spec:
      selector:
        matchLabels:
          app: reports-console
      template:
        metadata:
          labels:
            app: reports-console
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: console
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "console is up on port 7001"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 7001 -h /tmp/www
              ports:
                - name: main
                  containerPort: 7001
              readinessProbe:
                tcpSocket:
                  port: 7001
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: castellan-operator
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: castellan-operator
    rules:
      - apiGroups:
          - ''
        resources:
          - pods
          - services
        verbs:
          - get
          - create
      - apiGroups:
          - ''
        resources:
          - configmaps
        verbs:
          - get
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: castellan-operator
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: castellan-operator
    subjects:
      - kind: ServiceAccount
        name: castellan-operator
        namespace: '@NS@'
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: domain1
    data:
      serverStartPolicy: IF_NEEDED
      adminNodePort: '30071'
      managedServers: '1'
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: castellan-operator
    spec:
      selector:
        matchLabels:
          app: castellan-operator
      template:
        metadata:
          labels:
            app: castellan-operator
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: castellan-operator
          containers:
            - name: operator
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
                  const log = (level, message) => console.log(JSON.stringify({ timestamp: new Date().toISOString(), level, message }));
                  const base = '/api/v1/namespaces/' + ns;
                  (async () => {
                    log('INFO', 'Castellan operator 2.3.0 is up, watching namespace ' + ns);
                    for (;; await sleep(5000)) {
                      const domain = await api('GET', base + '/configmaps/domain1');
                      if (!domain.ok) continue;
                      const spec = domain.body.data;
                      const meta = (name, app) => ({ name, labels: { app }, ownerReferences: [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'domain1', uid: domain.body.metadata.uid }] });
                      const pod = (name, app, port) => ['pods', { metadata: meta(name, app), spec: { terminationGracePeriodSeconds: 1, containers: [{ name: 'server', image: 'busybox:stable', command: ['sh', '-c', 'echo "<Notice> server state is now RUNNING"; exec httpd -f -p ' + port], readinessProbe: { tcpSocket: { port }, periodSeconds: 2 } }] } }];
                      const service = (name, type, port) => ['services', { metadata: meta(name, name), spec: { type, selector: { app: name }, ports: [port] } }];
                      const steps = [
                        pod('domain1-admin', 'domain1-admin', 7001),
                        service('domain1-admin', 'NodePort', { port: 7001, nodePort: Number(spec.adminNodePort) }),
                        pod('domain1-managed1', 'domain1-cluster', 8001),
                        service('domain1-cluster', 'ClusterIP', { port: 8001 }),
                      ];
                      log('INFO', 'Bringing domain domain1 to its desired state');
                      for (const [kind, object] of steps) {
                        if ((await api('GET', base + '/' + kind + '/' + object.metadata.name)).ok) continue;
                        const res = await api('POST', base + '/' + kind, object);
                        if (!res.ok) { log('SEVERE', 'API call ended with status ' + res.code + ': ' + res.body.message); break; }
                        log('INFO', 'Created ' + kind + '/' + object.metadata.name);
                      }
                    }
                  })();
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: domain1-wait
      annotations:
        helm.sh/hook: post-install
    spec:
      template:
        metadata:
          labels:
            app: domain1-wait
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
            - name: wait
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 domain1-cluster 8001 </dev/null 2>/dev/null; do echo "managed servers of domain1: 0 of 1 running"; sleep 3; done
                  echo "domain1 is running"
