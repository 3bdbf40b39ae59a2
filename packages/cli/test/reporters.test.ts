import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { plan, run } from 'slipway';
import { jsonReporter, plainReporter, treeReporter } from 'slipway/reporters';
import { task } from 'slipway/steps';
import { fitToWidth } from '../src/reporters/fit.ts';
import { TreeView } from '../src/reporters/tree-view.ts';

const HOSTILE = '\u001b]0;title\u0007\u001b[2Jred\u009b\r::error::forged\u202e';
const noisy = plan('p', { steps: [task('a', { run: (_, { log }) => log(HOSTILE) })] });

async function printed(makeReporter) {
  let text = '';
  await run(noisy, { onEvent: makeReporter({ output: { write: (more) => (text += more) } }) });
  return text;
}

test('plain lines keep text from the cluster as text, each under its step', async () => {
  expect((await printed(plainReporter)).replaceAll(/\d[\d.]*m?s\b/g, 'T').split('\n')).toEqual([
    'Plan p: 1 step',
    '[a] started',
    '[a] | red\ufffd',
    '[a] | ::error::forged\ufffd',
    '[a] ready after T',
    'Done in T: 1 ready.',
    '',
  ]);
});

test('the tree leaves the terminal to a question, and adds no line break to it', async () => {
  let text = '';
  const output = { write: (more) => (text += more), columns: 80, rows: 24 };
  const tree = treeReporter({ output, errors: output });
  const ask = () =>
    tree.aside(async () => {
      text = '';
      tree.print('Go on? ');
      // The tree is drawn every 100 ms.
      await sleep(250);
      return text;
    });
  const { outputs } = await run(plan('p', { outputs: { seen: task('a', { run: ask }) } }), { onEvent: tree });
  expect(outputs.seen).toBe('Go on? ');
});

test('what was kept for one reason is listed in one line', async () => {
  let text = '';
  const keep = (_, { kept }) => ['A/a', 'B/b'].forEach((object) => kept(object, 'only --purge deletes it'));
  const onEvent = plainReporter({ output: { write: (more) => (text += more) } });
  await run(plan('p', { steps: [task('a', { run: keep })] }), { onEvent });
  expect(text).toContain('Kept each of A/a, B/b: only --purge deletes it.\n');
});

test('JSON lines keep that text whole, in escapes', async () => {
  const text = await printed(jsonReporter);
  expect(text).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(text.split('\n')[2]).message).toBe(HOSTILE);
});

test('the final message for one cause fits in 25 rows of 80 columns, however much the cluster says', async () => {
  const words = (count) => 'word '.repeat(count);
  const evidence = [
    words(500),
    ...Array.from({ length: 40 }, (_, index) => `| ${words(index * 3)}`),
    '| the last line',
  ];
  const diagnosis = { cause: 'crash-loop', object: 'Pod/a', summary: words(55), evidence, hint: words(20) };
  const stuck = task('a', {
    run: (_, { suspect }) => Promise.reject(new Error(words(50), { cause: suspect([diagnosis]) })),
  });
  const { message } = await run(plan('p', { steps: [stuck] })).catch((error) => error);
  expect(fitToWidth(message, 80).split('\n').length).toBeLessThanOrEqual(25);
  expect(message).toContain('| the last line');
});

describe('the live tree', () => {
  const step = (id, ...needs) => ({ id, kind: 'task', needs, conditional: false });
  const screen = { columns: 80, rows: 24, colours: false };

  test('shows what each step waits for, within 80 columns', () => {
    const view = new TreeView([
      step('dev'),
      step('db', 'dev'),
      step('certs', 'dev'),
      step('app', 'db', 'certs'),
    ]);
    const events = [
      { type: 'started', id: 'dev', time: 0 },
      { type: 'finished', id: 'dev', status: 'ready', durationMs: 17_200 },
      { type: 'started', id: 'db', time: 17_000 },
      {
        type: 'progress',
        id: 'db',
        message: `StatefulSet/shop/db: 0 of 1 pods are ready; PersistentVolumeClaim/shop/data: ${HOSTILE}`,
      },
      { type: 'queued', id: 'certs' },
    ];
    for (const event of events) view.apply(event);
    expect(view.draw(20_000, screen)).toEqual([
      '✔ dev      17.2s  task',
      '├ ⠋ db        3s  StatefulSet/shop/db: 0 of 1 pods are ready;',
      '│                 PersistentVolumeClaim/shop/data: red\ufffd ::error::forged\ufffd',
      '└ ○ certs         waits for a free slot',
      '  └ ○ app         waits for db, certs',
    ]);
  });

  test('shows a suspected cause in place of the progress, until it clears', () => {
    const view = new TreeView([step('app')]);
    view.apply({ type: 'started', id: 'app', time: 0 });
    view.apply({ type: 'progress', id: 'app', message: '0 of 1' });
    view.apply({ type: 'diagnosis', id: 'app', diagnoses: [{ summary: 'It crashes.' }] });
    expect(view.draw(0, screen)).toEqual(['⠋ app     0s  It crashes.']);
    view.apply({ type: 'diagnosis', id: 'app', diagnoses: [] });
    expect(view.draw(0, screen)).toEqual(['⠋ app     0s  0 of 1']);
  });

  test('fits a small screen, and keeps the steps that are at work', () => {
    const steps = Array.from({ length: 60 }, (_, index) =>
      step(
        `a-very-long-name-for-step-${index}`,
        ...(index ? [`a-very-long-name-for-step-${index - 1}`] : []),
      ),
    );
    const view = new TreeView(steps);
    view.apply({ type: 'started', id: steps[50].id, time: 0 });
    view.apply({ type: 'progress', id: steps[50].id, message: 'busy '.repeat(200) });
    const lines = view.draw(0, { ...screen, columns: 50, rows: 10 });
    expect(lines.length).toBeLessThan(10);
    expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(50);
    expect(lines.join('\n')).toMatch(/busy[^]*… and 55 more$/);
  });
});
