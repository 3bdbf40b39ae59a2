url: https://github.com/helm/charts/issues/24229
root_cause: The pods mount TLS Secrets that a post-install hook creates, and with two replicas Helm waits for the pods before it runs the hook; the Secrets had to be created before the wait.
must:
  - idgate-rpc-(server|ca)
  - post-install|hook
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: idgate-certs
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata:
      name: idgate-certs
    rules:
      - apiGroups:
          - ''
        resources:
          - secrets
        verbs:
          - create
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: idgate-certs
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: idgate-certs
    subjects:
      - kind: ServiceAccount
        name: idgate-certs
        namespace: '@NS@'
  - apiVersion: v1
    kind: Service
    metadata:
      name: idgate
    spec:
      selector:
        app: idgate
      ports:
        - name: tcp-5556
          port: 5556
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: idgate
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: idgate
      template:
        metadata:
          labels:
            app: idgate
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: rpc-server
              secret:
                secretName: idgate-rpc-server
            - name: rpc-ca
              secret:
                secretName: idgate-rpc-ca
          containers:
            - name: main
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "level=info msg=listening address=:5556"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 5556 -h /tmp/www
              readinessProbe:
                httpGet:
                  path: /
                  port: 5556
                periodSeconds: 3
              volumeMounts:
                - name: rpc-server
                  mountPath: /etc/idgate/tls/server
                - name: rpc-ca
                  mountPath: /etc/idgate/tls/ca
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: idgate-rpc-certs
      annotations:
        helm.sh/hook: post-install
        helm.sh/hook-weight: '0'
        helm.sh/hook-delete-policy: before-hook-creation
    spec:
      template:
        metadata:
          labels:
            app: idgate-rpc-certs
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: OnFailure
          serviceAccountName: idgate-certs
          containers:
            - name: main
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
                    for (const name of process.argv.slice(1)) {
                      const body = JSON.stringify({ metadata: { name }, stringData: { 'tls.crt': 'placeholder' } });
                      const res = await fetch('https://' + process.env.KUBERNETES_SERVICE_HOST + '/api/v1/namespaces/@NS@/secrets', { method: 'POST', body, headers: { authorization: 'Bearer ' + token, 'content-type': 'application/json' } });
                      console.log('secret/' + name, res.statusText);
                    }
                  })();
                - --
              args:
                - idgate-rpc-server
                - idgate-rpc-ca
              env:
                - name: NODE_EXTRA_CA_CERTS
                  value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
