import { appendFileSync } from 'node:fs';
import { input, plan, text } from 'slipway';
import { helmChart, kubectlApply, patch, secret, shell, task } from 'slipway/steps';

const anyText = { '~standard': { version: 1, vendor: 'test', validate: (value) => (typeof value === 'string' ? { value } : { issues: [{ message: 'Expected text' }] }) } };
const called = (...words) => appendFileSync(new URL('calls.log', import.meta.url), `${words.join(' ')}\n`);

const colour = input('colour', anyText);
const token = input('token', anyText, { secret: true });
const adminKey = input('adminKey', anyText, { secret: true });
const licence = input('licence', anyText, { secret: true });

const login = secret('login', { keys: { password: { generate: 24 } } });
const pod = (more) => ({ containers: [{ name: 'main', image: 'example.com/web:1', env: [{ name: 'URL', value: text`https://app:${token}@db` }] }], ...more });
const web = kubectlApply('web', {
  from: './k8s',
  objects: [
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'web' },
      spec: { selector: { matchLabels: { app: 'web' } }, template: { metadata: { labels: { app: 'web' } }, spec: pod() } },
    },
  ],
  restartOn: [login],
});
const migrate = kubectlApply('migrate', {
  objects: [
    {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'migrate' },
      spec: { ttlSecondsAfterFinished: 1, template: { spec: pod({ restartPolicy: 'Never' }) } },
    },
  ],
  after: web,
});
const app = helmChart('app', { chart: './chart', values: { colour, token }, after: web });
const labelled = helmChart('labelled', {
  chart: './chart',
  values: { colour: 'grey' },
  transform: (object) => ({ ...object, metadata: { ...object.metadata, labels: { team: 'shop' } } }),
  after: web,
});
const theirs = patch('theirs', { resource: 'secret/theirs', merge: { stringData: { token } }, after: web });
const register = task('register', {
  once: true,
  with: { licence },
  run: ({ licence }) => (called('register'), { id: 7, receipt: `accepted ${String(licence)}` }),
});
const account = task('account', {
  once: true,
  with: { adminKey },
  run: () => (called('account'), 42),
  undo: ({ adminKey }, _context, result) => called('undo account', adminKey, result),
});
const greet = shell('greet', { once: true, with: { token }, run: async (_, { $ }) => (called('greet'), (await $`printf hello`).stdout) });

export default plan('shop', {
  namespace: 'shop',
  steps: [migrate, app, labelled, theirs, account, greet],
  outputs: { colour, id: register.map(({ id }) => id), greet },
});
