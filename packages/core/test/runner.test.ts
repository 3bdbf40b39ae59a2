import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { defineStep, InstallError, plan, run } from 'slipway';
import { task } from 'slipway/steps';
import { attempt, gate, start, untilAborted } from '../../../test/support/runs.ts';

const does = (id, action, options) => task(id, { run: (_, context) => action(context), ...options });
const noop = (id, options) => does(id, () => {}, options);
const fails = (id, options) => does(id, () => Promise.reject(new Error('boom')), options);
const planOf = (...steps) => plan('p', { steps });

describe('scheduling', () => {
  test('a step starts when its own dependencies are ready, not level by level', async () => {
    const { open, opened } = gate();
    const slow = does('slow', () => opened);
    const third = does('third', open, { after: [noop('second', { after: [noop('first')] })] });
    expect((await attempt(planOf(slow, third))).result.ok).toBe(true);
  });

  test.each([
    ['a ready predicate', (isOpen) => noop('waiter', { ready: isOpen })],
    ['a wait', (_, opened) => does('waiter', (context) => context.wait(() => opened))],
    [
      'a pause between retries',
      (isOpen) => does('waiter', () => expect(isOpen()).toBe(true), { retry: { attempts: 50 } }),
    ],
    [
      'a passive step',
      (_, opened) => defineStep({ kind: 'watch', passive: true, apply: () => opened })('waiter'),
    ],
  ])('%s leaves the only slot to others', async (_name, makeWaiter) => {
    const { open, opened } = gate();
    let isOpen = false;
    const opener = does('opener', () => open((isOpen = true)), { after: [noop('first')] });
    const waiter = makeWaiter(() => isOpen, opened);
    expect((await attempt(planOf(waiter, opener), { concurrency: 1 })).statuses).toMatchObject({
      waiter: 'ready',
      opener: 'ready',
    });
  });

  test('time in the queue does not count against a timeout', async () => {
    const steps = [does('hog', () => sleep(1500)), noop('queued', { timeout: '1s' })];
    const { statuses, events } = await attempt(planOf(...steps), { concurrency: 1 });
    expect(statuses.queued).toBe('ready');
    expect(events).toContainEqual(expect.objectContaining({ type: 'queued', id: 'queued' }));
  });

  test('a skipped step settles only after its own dependencies', async () => {
    const order = [];
    const slow = does('slow', () => sleep(30).then(() => order.push('slow')));
    await run(
      planOf(
        does('last', () => order.push('last'), { after: [noop('skipped', { when: false, after: [slow] })] }),
      ),
    );
    expect(order).toEqual(['slow', 'last']);
  });

  test('a chain of 20,000 steps does not overflow the stack', async () => {
    let step = noop('s0');
    for (let index = 1; index < 20_000; index++) step = noop(`s${index}`, { after: [step] });
    expect((await run(planOf(step))).steps).toHaveLength(20_000);
  });

  test('two runs of one plan do not affect each other', async () => {
    const name = does('name', async ({ instance }) =>
      instance === 'bad' ? Promise.reject(new Error('no')) : sleep(20, instance),
    );
    const subject = plan('p', { steps: [], outputs: { name: name.map((value) => value.toUpperCase()) } });
    const outcomes = await Promise.all(
      ['one', 'bad', 'two'].map((instance) => attempt(subject, { instance })),
    );
    expect(outcomes.map(({ outputs }) => outputs.name)).toEqual(['ONE', undefined, 'TWO']);
  });
});

describe('ready and retry', () => {
  test('ready is asked again, through its own errors, and the action is not repeated', async () => {
    const action = vi.fn(() => 'result');
    const ready = vi
      .fn()
      .mockReturnValueOnce(false)
      .mockRejectedValueOnce(new TypeError('fetch failed'))
      .mockResolvedValue(true);
    await run(planOf(does('a', action, { ready })));
    expect(action).toHaveBeenCalledTimes(1);
    expect(ready).toHaveBeenCalledTimes(3);
    expect(ready).toHaveBeenLastCalledWith('result', expect.objectContaining({ id: 'a' }));
  });

  test('a step that never gets ready fails with the last thing known', async () => {
    const { error } = await attempt(
      planOf(noop('a', { timeout: 500, ready: () => Promise.reject(new Error('refused')) })),
    );
    expect(error).toMatchObject({
      code: 'NOT_READY',
      message: 'Step "a" (task) failed: timed out after 500ms: its "ready" function threw: refused',
    });
  });

  test('a task runs once unless told, and then as often as told, whatever it throws', async () => {
    const [once, thrice] = [
      vi.fn().mockRejectedValue(new Error('x')),
      vi.fn().mockRejectedValueOnce(new TypeError('t')).mockRejectedValue('text'),
    ];
    const { result, events } = await attempt(
      planOf(does('once', once), does('thrice', thrice, { retry: { attempts: 3 } })),
      { keepGoing: true },
    );
    expect([once.mock.calls.length, thrice.mock.calls.length]).toEqual([1, 3]);
    expect(events.filter(({ type }) => type === 'retry').map(({ message }) => message)).toEqual([
      't',
      'text',
    ]);
    expect(result.steps[1].error).toEqual({ code: 'STEP_FAILED', message: 'text' });
  });

  test('retry.if can refuse', async () => {
    const action = vi.fn().mockRejectedValueOnce(new Error('busy')).mockRejectedValue(new Error('denied'));
    const { error } = await attempt(
      planOf(does('a', action, { retry: { attempts: 9, if: ({ message }) => message === 'busy' } })),
    );
    expect(error.message).toMatch(/denied$/);
    expect(action).toHaveBeenCalledTimes(2);
  });

  test('one deadline covers every attempt', async () => {
    const { error } = await attempt(planOf(fails('a', { timeout: 500, retry: { attempts: Infinity } })));
    expect(error).toMatchObject({
      code: 'TIMEOUT',
      message: expect.stringMatching(/timed out after 500ms: attempt \d+ failed: boom$/),
    });
  });

  test.each([
    ['an action', () => does('a', () => new Promise(() => {}))],
    ['a ready predicate', () => noop('a', { ready: () => new Promise(() => {}) })],
    ['a map', () => noop('a', { with: noop('b').map(() => new Promise(() => {})) })],
  ])('%s that ignores its signal still times out', async (_name, make) => {
    expect((await attempt(planOf(make()), { timeout: 300 })).error.message).toContain(
      'Step "a" (task) failed: timed out after 300ms',
    );
  });
});

describe('after a failure', () => {
  test('nothing new starts, waits are cancelled, and writes under way finish', async () => {
    const { open, opened } = gate();
    const waiter = noop('waiter', {
      ready: (_, { signal }) => (signal.addEventListener('abort', open), false),
    });
    const writer = does('writer', ({ signal }) => opened.then(() => signal.throwIfAborted()));
    const failing = does('failing', () => sleep(30).then(() => Promise.reject(new Error('boom'))));
    const { statuses, error } = await attempt(
      planOf(waiter, noop('next', { after: [writer] }), noop('dependant', { after: [failing] })),
    );

    expect(statuses).toEqual({
      waiter: 'cancelled',
      writer: 'ready',
      next: 'cancelled',
      failing: 'failed',
      dependant: 'blocked',
    });
    expect(error).toBeInstanceOf(InstallError);
    expect(error.cause).toEqual(new Error('boom'));
  });

  test("a slip in the user's code is placed by its line", async () => {
    const { error } = await attempt(planOf(does('a', (context) => context.absent.field)));
    expect(error.message).toMatch(/reading 'field'\) \(runner\.test\.ts, line \d+\)$/);
  });

  test('what is queued never starts', async () => {
    const { statuses, started } = await attempt(planOf(fails('a'), noop('b')), { concurrency: 1 });
    expect([statuses.b, started]).toEqual(['cancelled', ['a']]);
  });

  test('keepGoing runs every other branch, and the result has the outputs that it can', async () => {
    const bad = fails('bad');
    const good = does('good', () => 'value', { after: [does('slow', () => sleep(30))] });
    const { statuses, outputs } = await attempt(
      plan('p', { steps: [noop('child', { after: [bad] })], outputs: { good, bad } }),
      { keepGoing: true },
    );
    expect(statuses).toEqual({ bad: 'failed', child: 'blocked', slow: 'ready', good: 'ready' });
    expect(outputs).toEqual({ good: 'value' });
  });

  test('clean-ups run, newest first', async () => {
    const order = [];
    const a = does('a', ({ defer }) => defer(() => order.push('a')));
    await attempt(
      planOf(fails('c', { after: [does('b', ({ defer }) => defer(() => order.push('b')), { after: [a] })] })),
    );
    expect(order).toEqual(['b', 'a']);
  });
});

describe('an abort', () => {
  test('lets a write finish within the grace period', async () => {
    const controller = new AbortController();
    const write = does('write', ({ signal }) => (controller.abort(), sleep(30, undefined, { signal })));
    const { statuses, error } = await attempt(planOf(noop('next', { after: [write] })), {
      signal: controller.signal,
      gracePeriod: '1m',
    });
    expect(statuses).toEqual({ write: 'ready', next: 'cancelled' });
    expect(error.code).toBe('ABORTED');
  });

  test('cancels writes after it, even those that do not listen', async () => {
    const controller = new AbortController();
    const steps = [
      does('polite', ({ signal }) => untilAborted(signal)),
      does('deaf', ({ progress }) => new Promise(() => progress('stuck'))),
    ];
    const running = start(planOf(...steps), { signal: controller.signal, gracePeriod: 10 });
    await running.progress(/stuck/);
    controller.abort();
    expect((await running.ended).statuses).toEqual({ polite: 'cancelled', deaf: 'cancelled' });
  });

  test('that came before the run starts nothing', async () => {
    const { started, error } = await attempt(planOf(noop('a')), { signal: AbortSignal.abort() });
    expect([started, error.code]).toEqual([[], 'ABORTED']);
  });
});

describe('events', () => {
  test('tell each change once, and end with the result', async () => {
    const step = does('a', ({ progress, log, warn }) => {
      for (const report of [progress, progress, log, warn, warn]) report('same');
    });
    const { events } = await attempt(planOf(step));
    expect(events.map(({ type }) => type)).toEqual([
      'plan',
      'started',
      'progress',
      'log',
      'warning',
      'finished',
      'result',
    ]);
    expect(events.at(-1)).toMatchObject({
      version: 1,
      ok: true,
      outputs: {},
      steps: [{ id: 'a', status: 'ready' }],
    });
  });

  test('a reporter that throws does not stop the install', async () => {
    const warning = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    expect((await run(planOf(noop('a')), { onEvent: () => expect.unreachable() })).ok).toBe(true);
    expect(warning).toHaveBeenCalledWith(expect.stringContaining('onEvent threw on a "plan" event'));
    warning.mockRestore();
  });
});
