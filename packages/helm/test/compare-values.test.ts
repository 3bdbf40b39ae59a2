import { expect, test } from 'vitest';
import { areSameValues, droppedValues } from '../src/values/compare-values.ts';

const DEFAULTS = { size: 1, auth: { on: true } };

test.each([
  [{ size: 20 }, {}, ['size'], false],
  [{ size: 20 }, { size: 20 }, [], true],
  [{ size: 20 }, { size: '20' }, [], false],
  [{ size: 20 }, { size: null }, [], false],
  [{ size: 1, auth: { on: true } }, {}, [], true],
  [{}, { size: 1 }, [], true],
  [{ size: null }, {}, ['size'], false],
  [{ auth: { on: false, user: 'a' } }, { auth: { user: 'a' } }, ['auth.on'], false],
  [{ auth: { user: 'a' } }, { auth: {} }, ['auth.user'], false],
  [{ auth: { user: 'a' } }, { auth: null }, [], false],
  [{ hosts: ['a', 'b'] }, {}, ['hosts'], false],
  [{ hosts: ['a', 'b'] }, { hosts: ['a'] }, [], false],
  [{ labels: { 'a.b/c': 'd' } }, {}, [String.raw`labels.a\.b/c`], false],
  [{ labels: {} }, {}, [], true],
])('from %j to %j drops %j', (had, given, dropped, isSame) => {
  expect([droppedValues(had, [given], DEFAULTS), areSameValues(had, given, DEFAULTS)]).toEqual([
    dropped,
    isSame,
  ]);
});
