import { execa } from 'execa';
import { expect, test } from 'vitest';
import { chartWith, writeFiles } from '../support/files.ts';
import { digestOfChart } from '../../packages/helm/src/chart/files.ts';

const PATHS = [
  'a.log',
  'alog',
  'sub/a.log',
  'top',
  'sub/top',
  'out/a',
  'sub/out',
  'docs/a.md',
  'docs/in/b.md',
  'v1',
  'v10',
];
const LISTING =
  'kind: Files\napiVersion: v1\nfiles: {{ range $path, $_ := .Files.Glob "**" }} <{{ $path }}> {{ end }}';

/** The files whose change shows in the digest, and those that Helm reads. */
async function readBy(helm, rules) {
  const files = Object.fromEntries(PATHS.map((path) => [path, 'old']));
  const chart = chartWith({ 'files.yaml': LISTING }, { ...files, '.helmignore': rules });
  const digested = [];
  for (const path of PATHS) {
    const digest = await digestOfChart(chart, {});
    writeFiles(chart, { [path]: 'new' });
    if ((await digestOfChart(chart, {})) !== digest) digested.push(path);
  }
  const { stdout } = await execa(helm, ['template', chart]);
  return { digested, loaded: PATHS.filter((path) => stdout.includes(`<${path}>`)) };
}

test.for(['helm3', 'helm'])("a chart's digest covers just the files that %s reads", async (helm) => {
  const { digested, loaded } = await readBy(helm, '# top\r\n*.log\r\n/top\r\nout/\r\ndocs/*.md\r\nv?\r\n');
  expect(digested).toEqual(loaded);
  expect(loaded).toEqual(['alog', 'sub/top', 'sub/out', 'docs/in/b.md', 'v10']);
});

test('with a negation, it covers every file', async () => {
  expect((await readBy('helm', '*.log\n!*\n')).digested).toEqual(PATHS);
});
