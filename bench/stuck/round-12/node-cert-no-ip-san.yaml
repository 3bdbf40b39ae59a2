url: https://github.com/kubernetes-sigs/metrics-server/issues/1282
root_cause: The metrics collector could not verify the node agent's self-signed certificate, so it had no metrics and stayed unready; skipping that verification fixed it.
must:
  - x509|\bSANs?\b|insecure-tls|cert(ificate)?s?\b[^.]{0,80}(verif|valid|trust|self-signed)|(verif|valid|trust)[^.]{0,60}(cert|tls)|tls[^.]{0,30}verif
setup:
  - apiVersion: v1
    kind: Service
    metadata:
      name: worker-1
    spec:
      selector:
        app: worker-1
      ports:
        - name: main
          port: 10250
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: worker-1
    spec:
      selector:
        matchLabels:
          app: worker-1
      template:
        metadata:
          labels:
            app: worker-1
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: agent
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  const c = require('crypto'), k = c.generateKeyPairSync('ec', { namedCurve: 'P-256' }), hex = s => Buffer.from(s, 'hex');
                  const der = (t, ...p) => { const b = Buffer.concat(p), n = b.length; return Buffer.concat([Buffer.from(n < 128 ? [t, n] : n < 256 ? [t, 129, n] : [t, 130, n >> 8, n & 255]), b]); };
                  const alg = hex('300a06082a8648ce3d040302'), name = der(48, der(49, der(48, hex('0603550403'), der(12, Buffer.from('worker-1')))));
                  const tbs = der(48, hex('020101'), alg, name, der(48, der(23, Buffer.from('200101000000Z')), der(23, Buffer.from('490101000000Z'))), name, k.publicKey.export({ type: 'spki', format: 'der' }));
                  const cert = new c.X509Certificate(der(48, tbs, alg, der(3, hex('00'), c.sign('sha256', tbs, k.privateKey)))).toString();
                  require('https').createServer({ cert, key: k.privateKey.export({ type: 'pkcs8', format: 'pem' }) }, (q, r) => r.end('cpu_seconds 1')).listen(10250, () => console.log('serving on 10250'));
                - --
              readinessProbe:
                tcpSocket:
                  port: 10250
                periodSeconds: 2
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: gaugeserver
    spec:
      selector:
        app: gaugeserver
      ports:
        - name: main
          port: 4443
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: gaugeserver
    spec:
      selector:
        matchLabels:
          app: gaugeserver
      template:
        metadata:
          labels:
            app: gaugeserver
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: gaugeserver
              image: node:slim
              imagePullPolicy: IfNotPresent
              command:
                - node
                - -e
                - |
                  const tls = require('tls'), dns = require('dns'), lax = process.argv.some(a => /insecure/.test(a));
                  let have = false;
                  console.log('I serving: made a self-signed serving certificate in /tmp');
                  console.log('I caches are in sync');
                  require('http').createServer((q, r) => {
                    if (!have) console.log('I probe "metric-storage-ready" failed: there are no metrics yet');
                    r.statusCode = have ? 200 : 500; r.end();
                  }).listen(4443);
                  const scrape = () => dns.lookup(process.env.NODE_ADDRESS, (e, ip) => {
                    if (e) return;
                    const s = tls.connect({ host: ip, port: 10250, rejectUnauthorized: false }, () => {
                      if (!lax && tls.checkServerIdentity(ip, s.getPeerCertificate()))
                        console.log('E scrape of node "worker-1" failed: GET https://' + ip + ':10250/metrics/resource: tls: x509: the certificate lists no IP SANs, so it is not valid for ' + ip);
                      else have = true;
                      s.destroy();
                    }).on('error', () => {});
                  });
                  scrape(); setInterval(scrape, 3000);
                - --
              args:
                - --cert-dir=/tmp
                - --secure-port=4443
                - --kubelet-preferred-address-types=InternalIP
                - --metric-resolution=15s
              env:
                - name: NODE_ADDRESS
                  value: worker-1
              ports:
                - name: main
                  containerPort: 4443
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 4443
                periodSeconds: 2
