import { expect, test } from 'vitest';
import { isStoredAs } from '../src/objects/content.ts';
import { amountOf } from '../src/objects/quantity.ts';

test.for([
  ['700m', 0.7],
  [0.5, 0.5],
  ['1024Mi', 2 ** 30],
  ['1.5Gi', 1.5 * 2 ** 30],
  ['2k', 2000],
  ['1e3', 1000],
  ['1E', 1e18],
  ['large', NaN],
  [undefined, NaN],
])('the quantity %j', ([quantity, amount]) => {
  expect(amountOf(quantity)).toBe(amount);
});

test.for([
  [{ env: [], securityContext: {}, tty: false, workingDir: '', args: null }, {}, true],
  [{ ports: [{ containerPort: 80 }] }, { ports: [{ containerPort: 80, protocol: 'TCP' }] }, true],
  [{ limits: { cpu: 0.5, memory: '1024Mi' } }, { limits: { cpu: '500m', memory: '1Gi' } }, true],
  [{ limits: { cpu: 0.6 } }, { limits: { cpu: '500m' } }, false],
  [{ args: ['0.5'] }, { args: ['500m'] }, false],
  [{ args: [] }, { args: ['a'] }, false],
  [{ tty: true }, {}, false],
  [{ tty: false }, { tty: true }, false],
])('whether %j is stored as %j', ([desired, live, expected]) => {
  expect(isStoredAs(desired, live)).toBe(expected);
});
