import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventsIn, planFile, slipway } from '../support/command.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { configMap, deployment, PROBED, secretWith, unique } from '../support/objects.ts';
import { fileSandbox } from '../support/sandbox.ts';

const sandbox = await fileSandbox();
const TOKEN = 'k7x9Q2w4z8-token';
const FORGED = '::add-mask::a\n  ::error::forged\nthen ##[error]forged';

/** The lines that a runner would obey. */
const commandsIn = ({ stdout, stderr }) =>
  `${stdout}\n${stderr}`.split(/[\r\n]/).filter((line) => /^\s*::[\w-]+( .*)?::|##\[/.test(line));

function project(objects) {
  const namespace = unique();
  const cwd = folderWith({
    'm.yaml': { apiVersion: 'v1', kind: 'List', items: objects },
    'plan.ts': planFile(`const token = sensitive('${TOKEN}');
      const app = kubectlApply('app', { from: './m.yaml', variables: { TOKEN: token } });
      const hello = task('hello', { with: { token }, run: (given, { warn }) => warn('careful with ' + given.token) });
      export default plan('${namespace}', {
        namespace: '${namespace}', steps: [app], outputs: { token, url: 'http://shop' },
        notes: text\`Log in with \${token}\n${FORGED}\`,
        actions: { greet: { description: 'Greets', steps: [hello] } },
      });`),
  });
  const path = join(cwd, 'summary.md');
  const run = async (verb, flags = [], more = {}) => {
    writeFiles(cwd, { 'summary.md': 'Earlier' });
    const env = {
      GITHUB_ACTIONS: 'true',
      GITHUB_STEP_SUMMARY: path,
      KUBECONFIG: sandbox.kubeconfig,
      ...more,
    };
    const { stdout, stderr, exitCode } = await slipway([verb, 'plan.ts', ...flags], { cwd, env });
    const summary = readFileSync(path, 'utf8');
    expect(summary + stdout + stderr).not.toContain(TOKEN);
    return { stdout, stderr, exitCode, summary };
  };
  return { namespace, cwd, run };
}

test('each run appends its summary, and no text of the plan or the cluster is a command', async () => {
  const settings = (text) => configMap('settings', { text, token: '$TOKEN' });
  const { namespace, cwd, run } = project([
    settings('one'),
    secretWith('login', { password: 'old-Password1' }),
  ]);

  const up = await run('up');
  expect([up.exitCode, commandsIn(up)]).toEqual([0, []]);
  expect(up.summary).toMatch(
    new RegExp(`^Earlier\n<h3><code>up ${namespace}</code>: Done in .*: 1 ready.</h3>`),
  );
  expect(up.summary).toContain('token: [redacted]\nurl: http://shop');
  expect(up.summary).toContain('Log in with [redacted]');
  expect((await run('do', ['greet'])).summary).toContain('hello: careful with [redacted]');

  writeFiles(cwd, { 'm.yaml': settings(FORGED) });
  const diff = await run('diff', ['--format', 'markdown', '--exit-code']);
  expect([diff.exitCode, commandsIn(diff)]).toEqual([1, []]);
  expect(diff.stdout).toMatch(/^<h3>.*: 1 to update, 1 to delete<\/h3>/);
  expect(diff.stdout).toContain(`- delete Secret/${namespace}/login`);
  const text = await run('diff');
  expect(commandsIn(text)).toEqual([]);
  expect([diff.summary, text.summary]).toEqual([`Earlier\n${diff.stdout}\n`, diff.summary]);

  const unwritten = await run('up', [], { GITHUB_STEP_SUMMARY: cwd });
  expect([unwritten.exitCode, unwritten.stderr]).toEqual([
    0,
    expect.stringContaining('summary is not written'),
  ]);
  expect((await run('down', ['--yes'])).summary).toContain(
    `**Deleted:**\n\n\`\`\`text\nConfigMap/${namespace}/settings`,
  );
});

test('a failure is one annotation with the root cause, and --json stays clean', async () => {
  const { namespace, run } = project([
    deployment('web', { container: PROBED }),
    configMap('c', { token: '$TOKEN' }),
  ]);
  sandbox.pods({ namespace }).crash({ log: `${FORGED}\nFATAL: 100% of ${TOKEN} is wrong` });

  const json = await run('up', ['--json', '--give-up-after', '1s']);
  expect([json.exitCode, eventsIn(json.stdout).at(-1).type]).toEqual([1, 'result']);
  expect(commandsIn(json)).toEqual([
    expect.stringMatching(
      /^::error title=Step "app" \(kubectlApply\) failed::.*%0A.*FATAL: 100%25 of \[redacted\]/,
    ),
  ]);
  expect(json.stderr).toContain('::error title=');
  expect(json.summary).toContain('FATAL: 100% of [redacted] is wrong');
  expect(commandsIn(await run('status'))).toEqual([]);
});

test('a diff that is refused or fails says so in Markdown, and keeps its exit code', async () => {
  const { cwd, run } = project([
    deployment('web', { serviceAccountName: 'absent' }),
    configMap('c', { token: '$TOKEN' }),
  ]);
  const refused = await run('diff', ['--format', 'markdown']);
  expect([refused.exitCode, refused.stdout]).toEqual([
    2,
    expect.stringContaining('needs the ServiceAccount "absent"'),
  ]);
  expect(commandsIn(refused)).toEqual([
    expect.stringContaining('::error title=Step "app" would be refused::'),
  ]);

  rmSync(join(cwd, 'plan.ts'));
  const failed = await run('diff', ['--format', 'markdown']);
  expect([failed.exitCode, failed.stdout]).toEqual([
    2,
    expect.stringMatching(/^<h3>The diff has failed.*plan\.ts/s),
  ]);
  expect(commandsIn(await run('up'))).toEqual([
    expect.stringContaining('title=Slipway has stopped with MISSING_FILE::'),
  ]);
});
