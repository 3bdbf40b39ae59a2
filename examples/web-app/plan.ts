import { input, plan, text } from 'slipway';
import { image, kindCluster, kubectlApply, portForward, secret, task, waitFor } from 'slipway/steps';
import * as v from 'valibot';

const clusterName = input('cluster', v.optional(v.string(), 'web-app'), { description: 'The kind cluster' });
const source = input('source', v.optional(v.string(), './app'), { description: "The app's folder" });

const built = image('web-image', { context: source });
const login = secret('login', { keys: { password: { generate: 24 } } });
const db = kubectlApply('db', { from: './k8s/db.yaml', after: [login] });

// PostgreSQL reads its password only when it first starts, so it must be told of a new one.
const told = task('tell-db', {
  after: [db],
  with: { login, previous: login.previous },
  async run({ login: { password }, previous }, { kube, sandbox }) {
    if (previous.password === undefined || sandbox) return;
    const psql = ['psql', '--username=postgres', '--set=ON_ERROR_STOP=1'];
    await kube.exec('statefulset/db', psql, { input: `alter user postgres password '${password}'` });
  },
});

const variables = { IMAGE: built };
const migrated = kubectlApply('migrate', {
  from: './k8s/migrate.yaml',
  variables,
  recreate: true,
  after: [told],
});
const web = kubectlApply('web', { from: './k8s/web.yaml', variables, after: [migrated] });

const proxy = kubectlApply('proxy', { from: './k8s/proxy.yaml' });
const tunnel = portForward('tunnel', { resource: 'service/proxy', port: 'http', after: [proxy] });
const smoke = waitFor('smoke', { url: text`${tunnel.map(({ url }) => url)}/notes`, after: [web] });

export default plan('web-app', {
  cluster: kindCluster('dev', { name: clusterName }),
  namespace: 'web-app',
  steps: [smoke],
  outputs: { image: built },
  notes: 'Run "slipway connect plan.ts". A POST to /notes adds a note, and a GET lists them.',
});
