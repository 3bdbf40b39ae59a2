import { expect, test } from 'vitest';
import { planRotations } from '../src/session/rotations.ts';

const step = (id, name = id, outputs = {}, runs = true) => ({
  id,
  name,
  runs,
  outputs: new Map(Object.entries(outputs)),
});
const able = [
  step('login', 'shop-login', { adminPassword: ['admin'], url: ['db'] }),
  step('login.old'),
  step('a/keys', 'keys', { url: ['token'] }),
  step('b/keys', 'keys'),
  step('other', 'login', {}, false),
];

test.for([
  [[], {}],
  [['login'], { login: 'all' }],
  [['login.a', 'login.tls.key'], { login: ['a', 'tls.key'] }],
  [['login.a', 'login'], { login: 'all' }],
  [['login', 'login.a'], { login: 'all' }],
  [['login.old', 'login.older'], { 'login.old': 'all', login: ['older'] }],
  [['shop-login'], { login: 'all' }],
  [['shop-login.db', 'adminPassword'], { login: ['db', 'admin'] }],
  [['url'], { login: ['db'], 'a/keys': ['token'] }],
])('rotating %j', ([wanted, rotations]) => {
  expect(Object.fromEntries(planRotations(wanted, able))).toEqual(rotations);
});

test.for([
  ['logn', 'Did you mean "login"?'],
  ['web', 'These do: login, shop-login, adminPassword, url, login.old,'],
  ['keys', 'Give one of: a/keys, b/keys.'],
  ['other', '--only leaves that step out.'],
])('rotating %s is refused', ([wanted, message]) => {
  expect(() => planRotations([wanted], able)).toThrow(message);
});
