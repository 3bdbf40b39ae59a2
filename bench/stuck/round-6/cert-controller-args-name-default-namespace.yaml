url: https://github.com/external-secrets/external-secrets/issues/2273
root_cause: The objects were moved to another namespace, but the arguments of the certificate controller still name default, so it never fills the Secret of the webhook; the namespace had to be set when rendering the chart.
must:
  - secret-namespace|cert-controller
  - namespace\W{1,3}default|default\W{1,3}namespace
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: keyrelay-cert-controller
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: keyrelay-cert-controller-@NS@
    rules:
      - apiGroups:
          - ''
        resources:
          - secrets
        verbs:
          - get
          - patch
        resourceNames:
          - keyrelay-webhook
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: keyrelay-cert-controller-@NS@
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: keyrelay-cert-controller-@NS@
    subjects:
      - kind: ServiceAccount
        name: keyrelay-cert-controller
        namespace: '@NS@'
  - apiVersion: v1
    kind: Secret
    metadata:
      name: keyrelay-webhook
  - apiVersion: v1
    kind: Service
    metadata:
      name: keyrelay-webhook
    spec:
      selector:
        app: keyrelay-webhook
      ports:
        - name: tcp-8081
          port: 8081
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: keyrelay-cert-controller
    spec:
      selector:
        matchLabels:
          app: keyrelay-cert-controller
      template:
        metadata:
          labels:
            app: keyrelay-cert-controller
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: keyrelay-cert-controller
          containers:
            - name: cert-controller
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
                    const arg = (n) => process.argv.find((a) => a.startsWith('--' + n + '=')).split('=')[1];
                    const log = (level, msg, error) => console.log(JSON.stringify({ level, ts: Date.now() / 1000, msg, error }));
                    let ready = false;
                    http.createServer((q, r) => { r.statusCode = ready ? 200 : 500; r.end(); }).listen(8081);
                    log('info', 'starting the manager');
                    while (!ready) {
                      const res = await api('/api/v1/namespaces/' + arg('secret-namespace') + '/secrets/' + arg('secret-name'), { method: 'PATCH', body: JSON.stringify({ stringData: { 'tls.crt': 'placeholder' } }) });
                      ready = res.ok;
                      if (!ready) log('error', 'reconcile failed', (await res.json()).message);
                      await sleep(3);
                    }
                  })();
                - --
              args:
                - --service-name=keyrelay-webhook
                - --service-namespace=default
                - --secret-name=keyrelay-webhook
                - --secret-namespace=default
              env:
                - name: NODE_EXTRA_CA_CERTS
                  value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 8081
                periodSeconds: 3
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: keyrelay-webhook
    spec:
      selector:
        matchLabels:
          app: keyrelay-webhook
      template:
        metadata:
          labels:
            app: keyrelay-webhook
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: certs
              secret:
                secretName: keyrelay-webhook
          containers:
            - name: webhook
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until [ -s /certs/tls.crt ]; do
                    echo '{"level":"info","logger":"setup","msg":"checking the certificate"}'
                    echo '{"level":"error","logger":"setup","msg":"the certificate is unusable, will check again","error":"stat /certs/tls.crt: no such file or directory"}'
                    sleep 4
                  done
                  mkdir -p /tmp/www; mkdir -p /tmp/www/; echo ok > /tmp/www/readyz; echo ok > /tmp/www/index.html; exec httpd -f -p 8081 -h /tmp/www
              volumeMounts:
                - name: certs
                  mountPath: /certs
                  readOnly: true
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 8081
                periodSeconds: 3
