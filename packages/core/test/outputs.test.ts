import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { all, plan, run, sensitive, text } from 'slipway';
import { task } from 'slipway/steps';
import { attempt } from '../../../test/support/runs.ts';

const yields = (id, value, options) => task(id, { run: () => value, ...options });
const outputsOf = async (outputs) => (await run(plan('p', { steps: [], outputs }))).outputs;

describe('outputs', () => {
  test('stand anywhere in options, at any depth, and make the edge', async () => {
    const port = yields('port', 80);
    const echo = task('echo', { with: { a: [{ b: port }], plain: 'x' }, run: (values) => values });
    expect(await outputsOf({ echo })).toEqual({ echo: { a: [{ b: 80 }], plain: 'x' } });
  });

  test('are derived by map, all and text', async () => {
    const [host, port] = [yields('host', 'db'), yields('port', 5432)];
    const next = port.map(async (value) => value + 1);
    expect(
      await outputsOf({
        next,
        both: all({ host, port }),
        pair: all([host, next]),
        url: text`${host}:${port}/${'x'}\n`,
      }),
    ).toEqual({
      next: 5433,
      both: { host: 'db', port: 5432 },
      pair: ['db', 5433],
      url: 'db:5432/x\n',
    });
  });

  test('call a map once in a run, however many steps use it', async () => {
    let calls = 0;
    const shared = yields('a', 1).map(() => ++calls);
    const users = ['b', 'c'].map((id) => task(id, { with: shared, run: (value) => value }));
    expect(await outputsOf({ users })).toEqual({ users: [1, 1] });
  });

  test('refuse to become a string or JSON, and name the way', () => {
    const step = yields('address', 'x');
    for (const convert of [
      () => String(step),
      () => JSON.stringify({ step }),
      () => [step.map(String)].join(),
    ]) {
      expect(convert).toThrow(/the output of "address" has no value.*text`.*\.map/);
    }
    expect(inspect(step)).toBe('[the output of "address"]');
  });

  test('refuse a map that returns a step', async () => {
    const nested = yields('a', 1).map(() => yields('b', 2));
    const { error } = await attempt(plan('p', { steps: [task('c', { with: nested, run() {} })] }));
    expect(error.message).toMatch(/Step "c" \(task\) failed: \.map\(\) on the output of "a" returned a step/);
  });

  test('of a skipped step reach map as undefined, and text refuses them', async () => {
    const skipped = yields('maybe', 'x', { when: false });
    expect(await outputsOf({ fallback: skipped.map((value) => value ?? 'none') })).toEqual({
      fallback: 'none',
    });
    const { error } = await attempt(
      plan('p', { steps: [task('user', { with: text`${skipped}`, run() {} })] }),
    );
    expect(error.message).toContain('the output of "maybe" is undefined. Was the step skipped?');
  });

  test('can be chained 20,000 deep', async () => {
    let output = yields('zero', 0);
    for (let depth = 0; depth < 20_000; depth++) output = output.map((value) => value + 1);
    expect(await outputsOf({ output })).toEqual({ output: 20_000 });
  });

  test('are not changed by changing the options afterwards', async () => {
    const values = { list: [1] };
    const step = task('a', { with: values, run: (seen) => seen });
    values.list.push(2);
    expect(await outputsOf({ step })).toEqual({ step: { list: [1] } });
    expect(Object.isFrozen(step)).toBe(true);
  });
});

describe('the sensitive mark', () => {
  const SECRET = 'hunter2 & "more"';
  const password = sensitive(yields('password', SECRET));

  test('follows map, all, text and task, and masks only the secret part', async () => {
    const outputs = {
      length: password.map((value) => value.length),
      both: all({ password, user: 'root' }),
      url: text`db://root:${password}@host`,
      reversed: task('reverse', { with: password, run: (value) => value.split('').toReversed().join('') }),
      open: yields('open', 'visible'),
    };
    const { result, events } = await attempt(plan('p', { steps: [], outputs }));

    expect(result.outputs).toMatchObject({ length: 16, url: `db://root:${SECRET}@host` });
    const masked = {
      length: '[redacted]',
      both: { password: '[redacted]', user: 'root' },
      url: 'db://root:[redacted]@host',
      reversed: '[redacted]',
      open: 'visible',
    };
    expect(JSON.parse(JSON.stringify(result)).outputs).toEqual(masked);
    expect(events.at(-1).outputs).toEqual(masked);
    expect(inspect(result, { depth: 9 })).not.toContain('hunter2');
  });

  test('scrubs the first part of a secret from text that was cut short', async () => {
    const leak = task('leak', {
      with: password,
      run: (value, { log }) => log(`psql -p ${value.slice(0, 6)}… and more…`),
    });
    expect((await attempt(plan('p', { steps: [leak] }))).logs).toEqual(['psql -p [redacted]… and more…']);
  });

  test('scrubs logs and errors of the raw, base64 and escaped forms', async () => {
    const leak = task('leak', {
      with: password,
      run(value, { log }) {
        log(`${Buffer.from(value).toString('base64')} ${JSON.stringify(value)} ${encodeURIComponent(value)}`);
        throw new Error(`refused ${value}`);
      },
    });
    const { error, logs, events } = await attempt(plan('p', { steps: [leak] }));
    expect(logs).toEqual(['[redacted] "[redacted]" [redacted]']);
    expect(error.message).toBe('Step "leak" (task) failed: refused [redacted]');
    expect(inspect([error, events], { depth: 9 })).not.toContain('hunter2');
  });
});
