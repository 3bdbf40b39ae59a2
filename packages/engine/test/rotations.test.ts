import { expect, test } from 'vitest';
import { findRotations } from '../src/session/rotations.ts';

const node = (id, rotates = true) => ({ step: { id, definition: { rotates } } });
const all = [node('login'), node('login.old'), node('web', false)];

test.for([
  [undefined, {}],
  ['login', { login: 'all' }],
  [['login.a', 'login.tls.key'], { login: ['a', 'tls.key'] }],
  [['login.a', 'login'], { login: 'all' }],
  [['login', 'login.a'], { login: 'all' }],
  [['login.old', 'login.older'], { 'login.old': 'all', login: ['older'] }],
])('rotating %j', ([wanted, rotations]) => {
  expect(Object.fromEntries(findRotations(wanted, all, all))).toEqual(rotations);
});

test.for([
  ['logn', 'Did you mean "login"?'],
  ['web', 'These do: login, login.old.'],
  ['login.old', '--only leaves that step out.'],
])('rotating %s is refused', ([wanted, message]) => {
  expect(() => findRotations(wanted, all.slice(0, 1), all)).toThrow(message);
});
