import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plan, sensitive } from 'slipway';
import { task } from 'slipway/steps';
import { folderWith } from '../../../test/support/files.ts';
import { attempt, gate } from '../../../test/support/runs.ts';

const HOSTILE = '</pre><script>alert(1)</script><img src=x onerror="alert(1)">';

async function reported() {
  const cwd = folderWith({ 'out/mine.txt': 'kept' });
  const { open, opened } = gate();
  const first = task('first', { run() {} });
  const quick = task('quick', { after: [first], run: open });
  const slow = task('slow', {
    after: [first],
    run: () => opened.then(() => new Promise((resolve) => setTimeout(resolve, 20))),
  });
  const stuck = task('stuck', {
    after: [slow, quick],
    with: sensitive('swordfish'),
    run(password, { suspect, saveEvidence, warn }) {
      warn(HOSTILE);
      suspect([
        {
          cause: 'crash-loop',
          object: HOSTILE,
          summary: `${HOSTILE} ${password}`,
          evidence: [HOSTILE, password],
          hint: HOSTILE,
        },
      ]);
      saveEvidence('../../../escape.log', `printed ${password}`);
      throw new Error(HOSTILE);
    },
  });
  const outcome = await attempt(plan('shop', { steps: [task('after', { after: [stuck], run() {} })] }), {
    cwd,
    report: 'out',
  });
  return {
    ...outcome,
    folder: join(cwd, 'out'),
    read: (name) => readFileSync(join(cwd, 'out', name), 'utf8'),
  };
}

test('a report holds every event, and a page with the graph, the critical path and the diagnosis', async () => {
  const { read, events, result, folder } = await reported();
  expect(
    read('events.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(events);
  expect(result.report).toBe(join(folder, 'index.html'));
  expect(read('index.html')).toMatch(/crash-loop[^]*<svg[^]*Critical path: first → slow → stuck</);
  expect(read('mine.txt')).toBe('kept');
});

test('text stays text in the page, which loads nothing and runs nothing', async () => {
  const page = (await reported()).read('index.html');
  expect(page).toContain('&#60;script&#62;alert(1)');
  expect(page).not.toMatch(/<script|<img|<link|https?:/);
});

test('evidence is scrubbed, and its names cannot lead out of the folder', async () => {
  const { read, folder } = await reported();
  const files = readdirSync(folder, { recursive: true }).filter((name) => /\.(log|html|jsonl)$/.test(name));
  const log = files.find((name) => name.endsWith('escape.log'));
  expect([log.startsWith('evidence/'), read(log), existsSync(join(folder, 'escape.log'))]).toEqual([
    true,
    'printed [redacted]',
    false,
  ]);
  expect(files.filter((name) => read(name).includes('swordfish'))).toEqual([]);
});

test("a secret that is a plain word does not hide the object's name", async () => {
  const diagnosis = {
    cause: 'crash-loop',
    object: 'Pod/db/postgres-0',
    summary: 'Pod/db/postgres-0 rejects postgres.',
    evidence: [],
    hint: '',
  };
  const stuck = task('a', {
    with: sensitive('postgres'),
    run: (_, { suspect }) => expect.unreachable(suspect([diagnosis])),
  });
  expect((await attempt(plan('p', { steps: [stuck] }))).diagnosis.summary).toBe(
    'Pod/db/postgres-0 rejects [redacted].',
  );
});

test('a folder that cannot be written is refused before any step starts', async () => {
  const { error, started } = await attempt(plan('p', { steps: [task('a', { run() {} })] }), {
    cwd: folderWith({ file: '' }),
    report: 'file/out',
  });
  expect([error.message, started]).toEqual([expect.stringContaining('The report cannot be written'), []]);
});

test('only its owner can read a report, even where an earlier one was open to all', async () => {
  const cwd = folderWith({ 'old/index.html': 'old', 'old/events.jsonl': 'old', 'old/mine.txt': 'kept' });
  chmodSync(join(cwd, 'old'), 0o755);
  const steps = [task('save', { run: (_values, { saveEvidence }) => saveEvidence('a.log', 'text') })];
  for (const report of ['old', 'new']) await attempt(plan('shop', { steps }), { cwd, report });
  const open = readdirSync(cwd, { recursive: true }).filter((name) => statSync(join(cwd, name)).mode & 0o077);
  expect(open.toSorted()).toEqual(['old', 'old/mine.txt']);
});
