import { expect, test } from 'vitest';
import { MASK } from '#core';
import { Secrets } from '../../core/src/secrets/secrets.ts';
import { configMap, object, secretWith } from '../../../test/support/objects.ts';
import { maskChange } from '../src/diff/mask-change.ts';

const [SECRET, PIN, OLD] = ['a-new-password', 48213957, `${MASK} (before)`];

function masked(before, after) {
  const secrets = new Secrets();
  secrets.addGiven([SECRET, `${PIN}`]);
  return maskChange({ action: 'update', object: 'it', before, after }, secrets);
}

test('a Secret shows only which keys change', () => {
  const { before, after } = masked(
    secretWith('s', { same: '1', edited: '2', old: '3' }),
    secretWith('s', { same: '1', edited: '4', added: '5' }),
  );
  expect([before.data, after.data, after.stringData]).toEqual([
    { same: MASK, edited: MASK, old: MASK },
    { same: MASK, edited: `${MASK} (changed)`, added: MASK },
    undefined,
  ]);
});

test.for([
  ['a plain value', 'one', 'two', 'one'],
  ['a secret', 'former', SECRET, OLD],
  ['a placeholder', 'former', '(known after login)', OLD],
  ['a line with a secret', 'host=a\npass=former', `host=a\npass=${SECRET}`, `host=a\n${OLD}`],
  ['a line beside a secret', `host=a\npass=${SECRET}`, `host=b\npass=${SECRET}`, `host=a\npass=${SECRET}`],
])('what is replaced by %s', ([, old, next, shown]) => {
  expect(masked(configMap('c', { k: old }), configMap('c', { k: next })).before.data.k).toBe(shown);
});

test('a renamed variable hides what it held, and a number is masked too', () => {
  const thing = (spec) => object('example.com/v1', 'Thing', 't', { spec });
  const { before, after } = masked(
    thing({ env: [{ name: 'OLD', value: 'former' }] }),
    thing({ env: [{ name: 'NEW', value: SECRET }], pin: PIN, port: 80 }),
  );
  expect([before.spec.env, after.spec.pin, after.spec.port]).toEqual([
    [{ name: 'OLD', value: OLD }],
    MASK,
    80,
  ]);
});
