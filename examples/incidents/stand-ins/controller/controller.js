// A stand-in controller. It plays the parts of cert-manager and of the Kata operator that the incidents turn on.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const { KUBERNETES_SERVICE_HOST, NAMESPACE, ROLE, CERT, KEY } = process.env;
const token = readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/token', 'utf8');

/**
 * Lists a path, or applies `object` there.
 * @param {string} path
 * @param {object} [object]
 */
async function api(path, object) {
  const response = await fetch(`https://${KUBERNETES_SERVICE_HOST}${path}?fieldManager=stand-in`, {
    method: object ? 'PATCH' : 'GET',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/apply-patch+yaml' },
    body:
      object &&
      JSON.stringify({
        ...object,
        metadata: {
          name: path
            .replace(/\/status$/, '')
            .split('/')
            .at(-1),
        },
      }),
  });
  if (!response.ok) throw new Error(await response.text());
  return /** @type {{ items: { metadata: { name: string, namespace: string }, status?: object }[] }} */ (
    await response.json()
  );
}

/**
 * Takes its time over a stage, and longer for as long as a ConfigMap `default/hold-STAGE` exists.
 * @param {string} stage
 * @param {number} ms
 */
async function reach(stage, ms) {
  const isHeld = () =>
    api('/api/v1/namespaces/default/configmaps').then(
      ({ items }) => items.some(({ metadata }) => metadata.name === `hold-${stage}`),
      () => true,
    );
  await sleep(ms);
  while (await isHeld()) await sleep(500);
}

/** @param {string} type @param {boolean} holds @param {string} reason */
const condition = (type, holds, reason) => ({ type, status: holds ? 'True' : 'False', reason });

async function issueCertificates() {
  for (const { metadata, status } of (await api('/apis/stand-in.example.com/v1/certificates')).items) {
    if (status) continue;
    const { name, namespace } = metadata;
    await api(`/api/v1/namespaces/${namespace}/secrets/${name}`, {
      apiVersion: 'v1',
      kind: 'Secret',
      stringData: { 'tls.crt': 'stand-in certificate' },
    });
    await api(`/apis/stand-in.example.com/v1/namespaces/${namespace}/certificates/${name}/status`, {
      apiVersion: 'stand-in.example.com/v1',
      kind: 'Certificate',
      status: { conditions: [condition('Ready', true, 'Issued')] },
    });
  }
}

async function installKata() {
  const [configs, pools] = ['kataconfiguration.openshift.io/v1', 'machineconfiguration.openshift.io/v1'];
  const config = (await api(`/apis/${configs}/kataconfigs`)).items.find(({ status }) => !status);
  if (!config) return;

  /** @param {boolean} done */
  const reportConfig = (done) =>
    api(`/apis/${configs}/kataconfigs/${config.metadata.name}/status`, {
      apiVersion: configs,
      kind: 'KataConfig',
      status: {
        conditions: [condition('InProgress', !done, done ? '' : 'Installing')],
        kataNodes: { nodeCount: 1, readyNodeCount: Number(done) },
      },
    });
  /** @param {boolean} done */
  const reportPool = (done) =>
    api(`/apis/${pools}/machineconfigpools/kata-oc/status`, {
      apiVersion: pools,
      kind: 'MachineConfigPool',
      status: {
        machineCount: 1,
        readyMachineCount: Number(done),
        conditions: [condition('Updated', done, ''), condition('Updating', !done, '')],
      },
    });

  await reportConfig(false);
  console.error('ERROR Reconciler error: MachineConfigPool "kata-oc" not found. Retrying');
  await reach('pool', 3000);
  await api(`/apis/${pools}/machineconfigpools/kata-oc`, { apiVersion: pools, kind: 'MachineConfigPool' });
  await reportPool(false);
  await reach('update', 3000);
  await reportPool(true);
  const labels = { app: 'kata-monitor' };
  const containers = [{ name: 'monitor', image: 'busybox:stable', command: ['sleep', '3600'] }];
  await api(`/apis/apps/v1/namespaces/${NAMESPACE}/daemonsets/kata-monitor`, {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
  });
  await reportConfig(true);
}

if (ROLE === 'certificates') {
  const webhook = createServer({ cert: CERT, key: KEY }, (request, response) => {
    void json(request).then((body) => {
      const { request: review, ...header } = /** @type {{ request: { uid: string } }} */ (body);
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ ...header, response: { uid: review.uid, allowed: true } }));
    });
  });
  // The pod has no probe, so it is Ready well before this.
  void reach('webhook', 8000).then(() => webhook.listen(8443));
}

process.on('SIGTERM', () => process.exit());
for (;;) {
  await (ROLE === 'kata' ? installKata() : issueCertificates()).catch(console.error);
  await sleep(500);
}
