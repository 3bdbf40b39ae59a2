import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { SlipwayError } from '#core';
import { thisHost, whyNoSandbox } from '#sandbox';
import { OWN_MANIFEST, readManifest } from '../plan/own-copy.ts';
import { oneLine } from '../reporters/printable.ts';

const PLAN_FILES = ['plan.ts', 'plan.mts', 'plan.js', 'plan.mjs'];

export function addInit(program: Command): void {
  program
    .command('init')
    .description('write a small working plan and its test, or what an existing plan lacks')
    .argument('[folder]', 'where to write them', '.')
    .action(async (folder: string) => {
      const exists = (file: string) => existsSync(join(folder, file));
      const own = PLAN_FILES.find(exists);
      const files = Object.entries(own ? filesBeside(own, folder) : filesOfNewPlan(folder));
      const missing = files.filter(([file]) => !exists(file));
      const taken = own ? missing.length === 0 && own : exists('plan.test.ts') && 'plan.test.ts';
      if (taken)
        throw new SlipwayError(
          'INVALID_OPTION',
          `${join(folder, taken)} exists already, and nothing is overwritten.`,
        );

      await mkdir(folder, { recursive: true });
      for (const [file, content] of missing) {
        await writeFile(join(folder, file), content, { flag: 'wx' });
        process.stdout.write(`Wrote ${oneLine(join(folder, file))}\n`);
      }
      const lack = whyNoSandbox(thisHost());
      process.stdout.write(lack ? nextWithout(lack, own) : next(own));
    });
}

function filesOfNewPlan(folder: string): Record<string, string> {
  const name =
    basename(resolve(folder))
      .normalize('NFD')
      .replaceAll(/\p{Mark}/gu, '')
      .toLowerCase()
      .replaceAll(/[^a-z\d]+/g, '-')
      .slice(0, 40)
      .replaceAll(/^-|-$/g, '') || 'app';
  return {
    'plan.ts': planOf(name),
    'plan.test.ts': TEST,
    'package.json': toJson(manifestOf(name)),
    'tsconfig.json': toJson(TSCONFIG),
  };
}

/** No `package.json`: a new one would change how an existing plan finds its imports. */
function filesBeside(plan: string, folder: string): Record<string, string> {
  const outer = findOuterConfig(folder);
  // A config of its own would hide the `paths` of the project around it.
  const config = outer
    ? { extends: outer, compilerOptions: { noEmit: true, allowImportingTsExtensions: true }, include: ['.'] }
    : TSCONFIG;
  const compilerOptions = { ...config.compilerOptions, ...(plan.endsWith('js') && { allowJs: true }) };
  return { 'plan.test.ts': testOf(plan), 'tsconfig.json': toJson({ ...config, compilerOptions }) };
}

function findOuterConfig(folder: string, up = '..'): string | undefined {
  if (existsSync(resolve(folder, up, 'tsconfig.json'))) return `${up}/tsconfig.json`;
  return resolve(folder, up) === resolve(folder, up, '..') ? undefined : findOuterConfig(folder, `${up}/..`);
}

function toJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

const next = (plan = 'plan.ts') => `
Next, in that folder:
  npx slipway tools install          # once
  npx slipway up ${plan} --sandbox   # on a throw-away API server. Without the flag: on the current context
  npm install --save-dev vitest typescript @types/node
  npx tsc && npx vitest run
`;

const nextWithout = (lack: string, plan = 'plan.ts') => `
Next, in that folder:
  npx slipway up ${plan}   # on the current context

The test and --sandbox cannot run here. ${lack}.
`;

/** These suit a project of either module type, since nothing is compiled. */
const TSCONFIG = {
  compilerOptions: {
    module: 'preserve',
    target: 'es2023',
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    types: ['node'],
  },
};

function manifestOf(name: string): object {
  const dependencies = { slipway: `^${readManifest(OWN_MANIFEST).version}` };
  return { name, private: true, type: 'module', scripts: { test: 'vitest run' }, dependencies };
}

function planOf(name: string): string {
  return `import { plan, text } from 'slipway';
import { kubectlApply, secret, waitFor } from 'slipway/steps';

// Generated once, and the same on every later run.
const login = secret('login', { keys: { password: { generate: 24 } } });

const web = kubectlApply('web', {
  after: [login],
  variables: { GREETING: 'Hello from Slipway' },
  yaml: \`
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: busybox:stable
          command: [sh, -c, 'echo "$PAGE" > /tmp/index.html && exec httpd -f -p 8080 -h /tmp']
          env: [{ name: PAGE, value: $GREETING }]
          envFrom: [{ secretRef: { name: login } }]
          readinessProbe: { httpGet: { port: 8080 }, periodSeconds: 1 }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec: { selector: { app: web }, ports: [{ port: 80, targetPort: 8080 }] }
\`,
});

// Using a step's output makes an edge. \`after\` is for order without data.
const address = waitFor('address', {
  resource: 'service/web',
  after: [web],
  until: (service) => service.spec?.clusterIP,
});

export default plan('${name}', {
  namespace: '${name}',
  outputs: { address, password: login.map((keys) => keys.password) },
  notes: text\`It answers at http://\${address}. To see the password: slipway output plan.ts password --reveal\`,
});
`;
}

const TEST = `import { expect, onTestFinished, test } from 'vitest';
import { failureOf, startSandbox } from 'slipway/testing';
import installer from './plan.ts';

test('it installs, keeps its password, and leaves nothing behind', { timeout: 300_000 }, async () => {
  const sandbox = await startSandbox();
  onTestFinished(sandbox.stop);

  const { outputs } = await sandbox.checkLifeCycle(installer);
  expect(outputs.address).toMatch(/^\\d+\\.\\d+\\.\\d+\\.\\d+$/);
  expect(outputs.password).toHaveLength(24);
});

test('it says why when the server crashes', { timeout: 120_000 }, async () => {
  const sandbox = await startSandbox({ giveUpAfter: '1s' });
  onTestFinished(sandbox.stop);
  sandbox.pods({ name: 'web' }).crash({ log: 'httpd: bind: Address in use' });

  const { step, message } = await failureOf(sandbox.up(installer));
  expect(step).toBe('web');
  expect(message).toContain('Address in use');
});
`;

const testOf = (plan: string) => `import { onTestFinished, test } from 'vitest';
import { startSandbox } from 'slipway/testing';
import installer from './${plan}';

test('it installs, keeps its data, and leaves nothing behind', { timeout: 300_000 }, async () => {
  const sandbox = await startSandbox({ cwd: import.meta.dirname });
  onTestFinished(sandbox.stop);

  // Give the inputs that have no default here.
  await sandbox.checkLifeCycle(installer, { inputs: {} });
});
`;
