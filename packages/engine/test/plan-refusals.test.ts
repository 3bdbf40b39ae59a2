import { expect, test } from 'vitest';
import { configMap, object, widgets } from '../../../test/support/objects.ts';
import { planRefusals } from '../src/diff/plan-refusals.ts';

const { crd, widget } = widgets();
const changing = (...objects) => ({
  isOpaque: false,
  changes: objects.map((after) => ({ action: 'update', object: after.kind, after })),
});
const TASK = { isOpaque: true, changes: [] };
const map = configMap('c');
const role = object('rbac.authorization.k8s.io/v1', 'Role', 'r');

test.each([
  ['plan', map, TASK, true],
  ['definition', widget('w'), changing(map), true],
  ['definition', widget('w'), changing(crd), false],
  ['definition', widget('w'), TASK, false],
  ['object', map, changing(configMap('other')), true],
  ['object', map, changing(map), false],
  ['object', map, TASK, false],
  ['rights', map, changing(crd), true],
  ['rights', map, changing(role), false],
  ['cluster', map, changing(), true],
  ['cluster', map, changing(role), false],
])('an objection that rests on the %s (%#)', (restsOn, after, earlier, isRefused) => {
  const objection = { code: 'X', message: 'no', restsOn };
  const [change] = planRefusals([{ action: 'create', object: 'Thing', after, objection }], [earlier]);
  const refusal = isRefused ? { code: 'X', message: 'Thing: no' } : undefined;
  expect(change).toEqual({ action: 'create', object: 'Thing', after, refusal });
});
