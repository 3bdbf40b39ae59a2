import { input, installed, plan, text, type Input } from 'slipway';
import { image, kubectlApply, portForward, secret, task, waitFor } from 'slipway/steps';
import * as v from 'valibot';

const built = image('web-image', { context: './app' });
const login = secret('login', { keys: { password: { generate: 24 } } });
const db = kubectlApply('db', { from: ['./k8s/db.yaml', './k8s/backups.yaml'], after: [login] });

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

const dumpTo = (JOB: string, NAME: Input<string>) => ({
  from: './k8s/backup.yaml',
  variables: { JOB, NAME },
  after: [told],
});
// Each upgrade first saves the data, under the version that it leaves.
const leaving = installed().map(({ version }) => version ?? 'unversioned');
const saved = kubectlApply('save', {
  ...dumpTo('save', leaving),
  when: installed().map(({ isUpgrade }) => isUpgrade),
});

const variables = { IMAGE: built };
const migrated = kubectlApply('migrate', {
  from: './k8s/migrate.yaml',
  variables,
  recreate: true,
  after: [told, saved],
});
const web = kubectlApply('web', { from: './k8s/web.yaml', variables, after: [migrated] });

const proxy = kubectlApply('proxy', { from: './k8s/proxy.yaml' });
const tunnel = portForward('tunnel', { resource: 'service/proxy', port: 'http', after: [proxy] });
const smoke = waitFor('smoke', { url: text`${tunnel.map(({ url }) => url)}/health`, after: [web] });

const backupName = v.pipe(v.string(), v.regex(/^\w[\w.+-]*$/));
const name = input('name', backupName, { description: 'What to call the backup' });
const from = input('from', backupName, { description: "A backup's name, or the version before an upgrade" });
const backup = kubectlApply('backup', dumpTo('backup', name));
const restore = kubectlApply('restore', { from: './k8s/restore.yaml', variables: { NAME: from } });

export default plan('web-app', {
  version: '2.0.0',
  upgradesFrom: '>=1.0.0',
  description: 'Notes on the web, kept in PostgreSQL',
  namespace: 'web-app',
  steps: [smoke],
  outputs: { image: built },
  notes: 'Run "connect" for an address. A POST to /notes there adds a note, and a GET lists them.',
  actions: {
    backup: { description: 'save the notes', steps: [backup] },
    restore: { description: 'replace the notes with those of a backup', steps: [restore] },
  },
});
