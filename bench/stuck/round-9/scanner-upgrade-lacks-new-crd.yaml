url: https://github.com/aquasecurity/trivy-operator/issues/1807
root_cause: The newer operator watches a kind whose CRD is not in the cluster, which holds only the older CRDs; the new CRD had to be applied.
must:
  - ClusterFindingReport
  - CRD|CustomResourceDefinition|custom resource definition
setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: findingreports.scan.@NS@.example.com
    spec:
      group: scan.@NS@.example.com
      scope: Namespaced
      names:
        kind: FindingReport
        plural: findingreports
      versions:
        - name: v1alpha1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: vetter-operator
    spec:
      selector:
        matchLabels:
          app: vetter-operator
      template:
        metadata:
          labels:
            app: vetter-operator
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: operator
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), dir = '/var/run/secrets/kubernetes.io/serviceaccount/';
                  const version = 'scan.@NS@.example.com/v1alpha1', kinds = ["FindingReport", "ClusterFindingReport"];
                  const log = (level, msg, more) => console.log(JSON.stringify({ level, ts: new Date().toISOString(), msg, ...more }));
                  log('info', 'operator starts', { version: '0.18.2' });
                  log('info', 'no target namespaces given, watching all');
                  require('https').get({ host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, path: '/apis/' + version, ca: fs.readFileSync(dir + 'ca.crt'), headers: { authorization: 'Bearer ' + fs.readFileSync(dir + 'token') } }, res => {
                    let body = '';
                    res.on('data', d => body += d).on('end', () => {
                      const served = res.statusCode === 200 ? JSON.parse(body).resources.map(r => r.kind) : [];
                      for (const kind of kinds) log('info', 'event source starts', { kind });
                      const kind = kinds.find(k => !served.includes(k));
                      if (!kind) return require('http').createServer((q, s) => s.end('ok')).listen(9090);
                      setInterval(() => log('error', 'cannot get an informer', { error: 'no matches for kind "' + kind + '" in version "' + version + '"' }), 2000);
                      setTimeout(() => { log('error', 'the manager stopped', { error: 'caches did not sync in time' }); process.exit(1); }, 7000);
                    });
                  });
              ports:
                - name: main
                  containerPort: 9090
              readinessProbe:
                tcpSocket:
                  port: 9090
                periodSeconds: 2
