url: https://github.com/sigstore/helm-charts/pull/1220
root_cause: The values given for the keys and certificates are placeholder strings rather than PEM, so the server exits when it parses them.
must:
  - \b(keys?|cert(ificate)?s?|PEM)\b
  - invalid|malformed|placeholder|junk|dummy|garbage|corrupt|(not|n't) (a |an |contain |hold )?(valid|real|PEM)|(cannot|can't|could not|couldn't|fail\w* to|unable to) (be )?(pars|decod)|no PEM|unpars
objects:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: trustroot-keys
    stringData:
      ledger.pub: ledgerkey
      issuer.crt: issuercert
  - apiVersion: v1
    kind: Service
    metadata:
      name: trustroot
    spec:
      selector:
        app: trustroot
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: trustroot
    spec:
      selector:
        matchLabels:
          app: trustroot
      template:
        metadata:
          labels:
            app: trustroot
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: keys
              secret:
                secretName: trustroot-keys
          containers:
            - name: trustroot
              image: node:slim
              command:
                - node
                - -e
                - |
                  const fs = require('fs'), crypto = require('crypto');
                  const log = (level, msg) => console.log(JSON.stringify({ level, ts: new Date().toISOString(), msg }));
                  log('info', 'building the trust repository');
                  for (const f of ['ledger.pub', 'issuer.crt']) {
                    try { crypto.createPublicKey(fs.readFileSync('/etc/trustroot/' + f)); }
                    catch (e) { log('fatal', 'building the repository: reading ' + f + ': PEM decoding failed'); process.exit(1); }
                  }
                  require('http').createServer((q, r) => r.end('ok')).listen(8080);
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                tcpSocket:
                  port: 8080
                periodSeconds: 2
              volumeMounts:
                - name: keys
                  mountPath: /etc/trustroot
                  readOnly: true
