import { expect, test } from 'vitest';
import { Secrets, writeMemo } from '#core';
import { installOf } from '#inventory';
import { summariseInstalls } from '../src/status/summarise.ts';

const step = (fields) => ({ step: 'a', holdings: [], ...fields });
const users = (state) =>
  step({ step: '(users)', memo: writeMemo({ users: { x: 'blog' }, state }, new Secrets()) });
const run = (fields) => [{ action: 'up', time: 'T', ...fields }];
const UNFINISHED = run({ ok: false, error: { code: 'UNFINISHED' } });

test.each([
  ['with no history', {}, {}],
  ['that has failed', { history: run({ ok: false }) }, { ok: false, time: 'T' }],
  [
    'whose action has failed',
    { history: [...run({ ok: true }), ...run({ action: 'restore', ok: false })] },
    { ok: true, time: 'T' },
  ],
  ['under way', { history: UNFINISHED, isLocked: true }, { state: 'running', time: 'T' }],
  ['that was killed', { history: UNFINISHED }, { state: 'interrupted', ok: false, time: 'T' }],
  ['with kept data', { entries: [step({ removed: true })] }, { state: 'removed' }],
  ['whose record is unreadable', { entries: undefined }, {}],
  ['as a prerequisite', { entries: [step(), users('installed')] }, { ok: true, neededBy: ['blog'] }],
  [
    'as half a prerequisite',
    { entries: [step(), users('installing')] },
    { state: 'interrupted', ok: false, neededBy: ['blog'] },
  ],
  ['that has made nothing', { entries: [step({ step: '(inputs)' })] }, undefined],
])('an install %s', (_case, facts, row) => {
  const given = { install: installOf('shop'), entries: [step()], history: [], isLocked: false, ...facts };
  expect(summariseInstalls([given])).toEqual(row ? [{ instance: 'shop', neededBy: [], ...row }] : []);
});
