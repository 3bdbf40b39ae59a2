import { expect, test } from 'vitest';
import { hideOthersValues } from '../src/diff/others-values.ts';

const [SAME, OLD] = ['[redacted]', '[redacted] (before)'];
const thing = (fields) => ({ apiVersion: 'v1', kind: 'Thing', metadata: { name: 'thing' }, ...fields });
const container = (value) => ({ spec: { image: 'web:1', port: 8080, env: [{ name: 'TOKEN', value }] } });

test.each([
  ['a variable', container('theirs'), container('ours'), container(OLD), container('ours')],
  ['what stays', container('theirs'), container('theirs'), container(SAME), container(SAME)],
  ['a number', { pin: 482_913, replicas: 2 }, { replicas: 3 }, { pin: OLD, replicas: 2 }, { replicas: 3 }],
  ['any key of data', { data: { name: 'theirs' } }, {}, { data: { name: OLD } }, {}],
  ['a map under a plain name', { image: { login: 'theirs' } }, {}, { image: { login: OLD } }, {}],
  [
    'each line',
    { text: 'same\ntheirs' },
    { text: 'same\nours' },
    { text: `${SAME}\n${OLD}` },
    { text: `${SAME}\nours` },
  ],
])("another install's values are hidden: %s", (_what, before, after, shownBefore, shownAfter) => {
  const change = { action: 'update', object: 'Thing/thing' };
  expect(hideOthersValues({ ...change, before: thing(before), after: thing(after) })).toEqual({
    ...change,
    before: thing(shownBefore),
    after: thing(shownAfter),
  });
});

test('so they are where the server quotes them', () => {
  const message = 'Invalid value: {"value":"kite-Zq7"}';
  const refusal = { code: 'IMMUTABLE_FIELD', message };
  const change = {
    action: 'update',
    object: 'Thing/thing',
    before: thing(container('kite-Zq7')),
    note: message,
    refusal,
  };
  expect(JSON.stringify(hideOthersValues(change))).not.toContain('kite');
});
