url: https://github.com/konpyutaika/nifikop/issues/231
root_cause: The old operator watches PodDisruptionBudget in policy/v1beta1, which the cluster no longer serves; a newer operator was needed.
must:
  - policy/v1beta1
  - removed|no longer|newer|upgrade|policy/v1\b
objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: sluice-operator
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: sluice-operator
    spec:
      selector:
        matchLabels:
          app: sluice-operator
      template:
        metadata:
          labels:
            app: sluice-operator
        spec:
          terminationGracePeriodSeconds: 1
          serviceAccountName: sluice-operator
          containers:
            - name: manager
              image: node:slim
              command:
                - sh
                - -c
                - |
                  exec node - <<'JS'
                  const fs = require('fs'), https = require('https');
                  const dir = '/var/run/secrets/kubernetes.io/serviceaccount/';
                  const get = (path) => new Promise((done, fail) => https.get({
                    host: process.env.KUBERNETES_SERVICE_HOST, port: process.env.KUBERNETES_SERVICE_PORT, path,
                    ca: fs.readFileSync(dir + 'ca.crt'), headers: { authorization: 'Bearer ' + fs.readFileSync(dir + 'token') },
                  }, (r) => { let body = ''; r.on('data', (d) => body += d).on('end', () => done({ code: r.statusCode, body })); }).on('error', fail));
                  const serve = () => require('http').createServer((q, r) => r.end('ok')).listen(8081);

                  const log = (...parts) => console.log([new Date().toISOString(), ...parts].join('\t'));
                  log('INFO', 'metrics', 'serving on :8080');
                  log('INFO', 'setup', 'starting the manager');
                  (async () => {
                    for (const [kind, version] of [['StatefulSet', 'apps/v1'], ['PodDisruptionBudget', 'policy/v1beta1']]) {
                      log('INFO', 'controller', 'adding a watch', JSON.stringify({ kind }));
                      if ((await get('/apis/' + version)).code === 200) continue;
                      log('ERROR', 'setup', 'the manager stopped', JSON.stringify({ error: 'no matches for kind "' + kind + '" in version "' + version + '"' }));
                      process.exit(1);
                    }
                    serve();
                  })();
                  JS
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8081
                periodSeconds: 2
              imagePullPolicy: IfNotPresent
