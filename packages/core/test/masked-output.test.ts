import { Console } from 'node:console';
import { expect, onTestFinished, test, vi } from 'vitest';
import { plan, render, run, sensitive } from 'slipway';
import { kubectlApply, task } from 'slipway/steps';
import { gate } from '../../../test/support/runs.ts';

const SECRET = "kité's-Zq7";
// The test runner's own console does not lead to the streams.
const console = new Console(process.stdout, process.stderr);

/** Gives the bytes that have reached both streams. */
function capture() {
  const chunks = [];
  for (const stream of [process.stdout, process.stderr]) {
    const spy = vi.spyOn(stream, 'write').mockImplementation((chunk, done) => {
      chunks.push(Buffer.from(chunk));
      done?.();
      return true;
    });
    onTestFinished(() => spy.mockRestore());
  }
  return () => Buffer.concat(chunks);
}

const printing = (print, secret = SECRET, options = {}) =>
  run(plan('p', { steps: [task('say', { with: sensitive(secret), run: print })] }), options);

test.each([
  ['console.log', (secret) => console.log({ secret }), '{ secret: "●" }\n'],
  ['console.error', (secret) => console.error('is %j', secret), 'is "●"\n'],
  ['console.dir', (secret) => console.dir([secret]), '[ "●" ]\n'],
  ['a letter at a time', (secret) => Array.from(`a ${secret}!`, (one) => process.stdout.write(one)), 'a ●!'],
  [
    'a byte at a time',
    (secret) => Array.from(Buffer.from(secret), (one) => process.stderr.write(Buffer.of(one))),
    '●',
  ],
  ['an encoding', (secret) => process.stdout.write(Buffer.from(secret).toString('hex'), 'hex'), '●'],
  ['a callback', (secret) => new Promise((resolve) => process.stdout.write(secret, resolve)), '●'],
  ['what only starts like it', () => process.stdout.write('a kit'), 'a kit'],
])('what a task prints is masked: %s', async (_way, print, expected) => {
  const written = capture();
  await printing(print);
  expect(written().toString()).toBe(expected.replaceAll('●', '[redacted]'));
});

test('so is a secret of several lines, which the console takes apart', async () => {
  const written = capture();
  await printing((secret) => console.log({ secret }), `pin="8Wv3"\nkite=${'Zq7'.repeat(30)}`);
  expect(written().toString()).toMatch(/^\{\s+secret: '\[redacted\]\\n' \+\s+'\[redacted\]'\s+\}\n$/);
});

test('bytes that are no text pass as they are', async () => {
  const [written, bytes] = [capture(), Buffer.of(0xff, 0x00, 0x80, 0xe2, 0x82)];
  await printing(() => process.stdout.write(bytes));
  expect(written()).toEqual(bytes);
});

test('what a preview prints is masked', async () => {
  const written = capture();
  const objects = sensitive(SECRET).map((secret) => {
    console.log(secret);
    return [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' } }];
  });
  await render(plan('p', { steps: [kubectlApply('m', { objects })] }));
  expect(written().toString()).toBe('[redacted]\n');
});

test("a reporter's output is not masked again", async () => {
  const written = capture();
  const onEvent = (event) => event.type === 'result' || console.log(JSON.stringify({ type: event.type }));
  await printing(() => {}, 'type', { onEvent });
  expect(written().toString()).not.toContain('[redacted]');
});

test('runs may overlap, and the last one leaves the streams as they were', async () => {
  const written = capture();
  const before = Object.getOwnPropertyDescriptor(process.stdout, 'write');
  const [started, ended] = [gate(), gate()];
  const first = printing(() => started.opened, 'first-secret');
  const second = printing(async (secret) => {
    started.open();
    await ended.opened;
    console.log(secret);
  });
  await first;
  ended.open();
  await second;
  console.log(SECRET);
  expect(written().toString()).toBe(`[redacted]\n${SECRET}\n`);
  expect(Object.getOwnPropertyDescriptor(process.stdout, 'write')).toEqual(before);
});
