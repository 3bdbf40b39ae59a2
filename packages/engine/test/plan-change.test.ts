import { expect, test } from 'vitest';
import { digestOf, keyDigest } from '#core';
import { planChange } from '../src/prerequisite/plan-change.ts';
import { planLeave } from '../src/prerequisite/plan-leave.ts';
import { planNeed } from '../src/prerequisite/plan-need.ts';

const keyed = (digest) => digest && keyDigest(digest, 'salt');
const [V1, V2, OTHER] = ['1'.repeat(64), '2'.repeat(64), '3'.repeat(64)];

test.for([
  ['a new user takes what is there', { b: [V1] }, V2, {}, 'accept'],
  ['an unchanged plan changes nothing', { a: [V1] }, V1, {}, 'keep'],
  ['the only user is followed', { a: [V1] }, V2, {}, 'follow'],
  ['so are its functions', { a: [V1] }, V1, { details: V2 }, 'follow'],
  ['so are results that only a run shows', { a: [V1] }, V1, { isOpen: true }, 'follow'],
  [
    'a user that is left alone with what it has taken keeps that',
    { a: [OTHER] },
    OTHER,
    { isOpen: true },
    'keep',
  ],
  ['another user stops a change', { a: [V1], b: [V1] }, V2, {}, 'refuse'],
  ['so does one that only waits for it', { a: [V1], b: [] }, V2, {}, 'refuse'],
  ['but not for a function', { a: [V1], b: [V1] }, V1, { details: V2 }, 'keep'],
  ['nor once it has asked for the same', { a: [V1], b: [V1, V2] }, V2, {}, 'follow'],
  ['a change to what is installed is none', { a: [OTHER], b: [V1] }, V1, {}, 'accept'],
  ['a change that is taken back is forgotten', { a: [V1, V2], b: [V1] }, V1, {}, 'accept'],
  ['in an older record, the only user is followed', { a: [] }, V1, {}, 'follow'],
  ['but not if another plan has made it', { a: [] }, V1, { hasMadeIt: false }, 'accept'],
  ['nor if it is shared', { a: [], b: [] }, V1, {}, 'accept'],
])('%s', async ([, users, content, { hasMadeIt = true, ...more }, expected]) => {
  const recipes = Object.entries(users).map(([user, [has, asked]]) => [
    user,
    { content: keyed(has), settings: keyed(has), details: keyed(V1), asked: keyed(asked) },
  ]);
  const usage = {
    users: Object.fromEntries(Object.keys(users).map((user) => [user, user])),
    recipes: Object.fromEntries(recipes),
    installed: keyed(V1),
  };
  const recipe = { content, settings: content, details: V1, isOpen: false, ...more };
  expect((await planChange(usage, 'a', recipe, { hasMadeIt })).action).toBe(expected);
});

test.for([
  ['the only user takes it to a new login', { a: V1 }, V2, 'follow'],
  ['and back to no registry', { a: V1 }, undefined, 'follow'],
  ['so does the user whose login it has', { a: V1, b: OTHER }, V2, 'follow'],
  ['but no other user', { a: OTHER, b: V1 }, V2, 'keep'],
  ['until that one is left alone with it', { a: OTHER }, OTHER, 'follow'],
  ['the same login changes nothing', { a: V1 }, V1, 'keep'],
])('in a bundle, %s', async ([, users, access, expected]) => {
  const recipeWith = (login) => ({
    content: keyed(V1),
    settings: keyed(V1),
    details: keyed(V1),
    access: keyed(login),
  });
  const usage = {
    users: Object.fromEntries(Object.keys(users).map((user) => [user, user])),
    recipes: Object.fromEntries(Object.entries(users).map(([user, login]) => [user, recipeWith(login)])),
    installed: keyed(V1),
    access: keyed(V1),
  };
  const recipe = { content: V1, settings: V1, details: V1, access, isOpen: false };
  expect((await planChange(usage, 'a', recipe, { hasMadeIt: true })).action).toBe(expected);
});

/** From `'1.0.0 ^1 small'`: a version, the range that is accepted or `-`, and settings. */
function recipeOf(text, more) {
  const [version, accept, settings = 'usual'] = text.split(' ').map((one) => (one === '-' ? undefined : one));
  const digests = { content: digestOf({ version, settings }, ''), settings: digestOf({ settings }, '') };
  return { ...digests, details: V1, isOpen: false, version, accept, ...more };
}

function usageOf(installed, users) {
  const noted = ({ content, settings, details, version }) => ({
    content: keyed(content),
    settings: keyed(settings),
    details: keyed(details),
    version,
  });
  const each = (pick) =>
    Object.fromEntries(Object.entries(users).map(([user, text]) => [user, pick(recipeOf(text), user)]));
  const { content, settings, version } = noted(recipeOf(installed));
  const perUser = {
    users: each((_, user) => user),
    recipes: each(noted),
    accepts: each(({ accept }) => accept),
  };
  return { state: 'installed', installed: content, settings, version, ...perUser };
}

const summary = ({ action, code, objectors, installs, heldBy, chooses }) =>
  [
    action,
    code,
    objectors?.map(({ instance }) => instance),
    installs,
    heldBy && ['held by', heldBy],
    chooses && 'chooses',
  ]
    .flat(2)
    .filter(Boolean)
    .join(' ');

const UPGRADE = { upgrade: true };

test.for([
  ['it moves if all accept', { a: '1.0.0 ^1', b: '1.0.0 ^1' }, '1.2.0 ^1', {}, 'follow'],
  [
    'else it names who does not',
    { a: '1.0.0 *', b: '1.0.0 *', c: '1.0.0 ~1.0' },
    '1.2.0 *',
    {},
    'refuse version c',
  ],
  ['or who has not said', { a: '1.0.0 *', b: '1.0.0 -' }, '1.2.0 *', {}, 'refuse version b'],
  ['a new user leaves it', { b: '1.0.0 *' }, '1.2.0 *', {}, 'accept'],
  ['also on its next run', { a: '1.2.0 *', b: '1.0.0 *' }, '1.2.0 *', {}, 'keep'],
  ['until it upgrades', { a: '1.2.0 *', b: '1.0.0 *' }, '1.2.0 *', UPGRADE, 'follow'],
  ['which a new user may too', { b: '1.0.0 *' }, '1.2.0 *', UPGRADE, 'follow'],
  ['if all accept', { a: '1.2.0 *', b: '1.0.0 ~1.0' }, '1.2.0 *', UPGRADE, 'refuse version b'],
  ['an upgrade never lowers it', { a: '0.9.0 *' }, '0.9.0 *', UPGRADE, 'keep'],
  ['nor does a plan that catches up', { a: '0.8.0 *', b: '1.0.0 *' }, '0.9.0 *', {}, 'accept'],
  ['going back needs everyone', { a: '1.0.0 *', b: '1.0.0 *' }, '0.9.0 ~0.9', {}, 'refuse changed b'],
  ['so do other settings', { a: '1.0.0 *', b: '1.0.0 *' }, '1.0.0 * other', {}, 'refuse changed b'],
  [
    "another's settings are not dropped",
    { a: '1.0.0 * own', b: '1.0.0 *' },
    '1.2.0 * own',
    {},
    'refuse settings b',
  ],
  [
    "but a new version may change the plan's own",
    { a: '1.0.0 *', b: '1.0.0 *' },
    '1.2.0 * new',
    {},
    'follow',
  ],
  ['the same version is no upgrade', { a: '1.0.0 * own', b: '1.0.0 *' }, '1.0.0 * own', UPGRADE, 'keep'],
  ['an unknown one is held back', { a: '- - own', b: '1.0.0 *' }, '- - own', UPGRADE, 'keep held by b'],
])('with 1.0.0 installed, %s', async ([, users, own, flags, expected]) => {
  const change = await planChange(usageOf('1.0.0 *', users), 'a', recipeOf(own), {
    hasMadeIt: true,
    ...flags,
  });
  expect(summary(change)).toBe(expected);
});

const BY_HAND = { state: undefined, installed: undefined, settings: undefined };

test.for([
  ['a first install has the preset', {}, '1.0.0 * big', { presence: 'none' }, 'install chooses'],
  ['kept data keeps its own', { b: '1.0.0 *' }, '1.0.0 * big', { presence: 'some' }, 'install'],
  ['unless this user chose that', { a: '1.0.0 *' }, '1.0.0 * big', { presence: 'some' }, 'install chooses'],
  [
    'one that was cut off is taken up',
    { b: '1.0.0 *' },
    '1.0.0 *',
    { usage: { state: 'installing' } },
    'install',
  ],
  ['another preset takes it as it is', { b: '1.0.0 *' }, '1.0.0 * big', {}, 'accept'],
  ['also once it is left alone', { a: '1.0.0 * big' }, '1.0.0 * big', {}, 'keep'],
  ['its only user is followed', { a: '1.0.0 *' }, '1.0.0 * big', {}, 'follow chooses'],
  ["an upgrade keeps another user's preset", { a: '1.0.0 * big', b: '1.0.0 *' }, '2.0.0 * big', {}, 'follow'],
  [
    'a change that failed is taken back',
    { a: '1.0.0 *', b: '1.0.0 *' },
    '1.0.0 *',
    { usage: { changing: 'a' } },
    'follow chooses',
  ],
  [
    'but not by another user',
    { a: '1.0.0 *', b: '1.0.0 *' },
    '1.0.0 *',
    { usage: { changing: 'b' } },
    'keep',
  ],
  [
    'unless its own has gone',
    { a: '1.0.0 *', b: '1.0.0 *' },
    '1.0.0 *',
    { usage: { changing: 'c' } },
    'follow chooses',
  ],
  ['one of its own is never run', { a: '1.0.0 *' }, '2.0.0 * big', { usage: BY_HAND, ...UPGRADE }, 'keep'],
  ['but must be suitable', {}, '2.0.0 ^2', { usage: BY_HAND }, 'refuse not-accepted'],
  ['a new range is noted', { a: '1.0.0 *' }, '1.0.0 ^1', { usage: BY_HAND }, 'accept'],
])('of a plan, %s', async ([, users, own, { usage, ...found }, expected]) => {
  const recipe = recipeOf(own, { isOpen: true, isFloating: true });
  const change = await planNeed({ ...usageOf('1.0.0 *', users), ...usage }, 'a', recipe, {
    presence: 'installed',
    ...found,
  });
  expect(summary(change)).toBe(expected);
});

test.for([
  ['another user keeps it', 'a b', '', {}, ['disown', 'keep', false, 'a']],
  ['and a purge only lets go', 'a b', '', { purge: true }, ['disown', 'disown', false, '']],
  ['the last one removes it', 'a', '', {}, ['delete', 'keep', false, 'a']],
  ['and its data', 'a', '', { purge: true }, ['delete', 'keep', true, 'a']],
  ["but not a former user's", 'a', 'b', { purge: true }, ['delete', 'leave', false, 'b']],
  ['whose own purge does', '', 'a', { purge: true, isInstalled: false }, ['delete', 'keep', true, 'a']],
  ['a second down has nothing to do', '', 'a', { isInstalled: false }, ['keep', 'keep', false, 'a']],
  ['unless the first was cut off', '', 'a', {}, ['delete', 'keep', false, 'a']],
  ['one of its own stays', 'a', '', { purge: true, state: undefined }, ['disown', 'disown', false, '']],
  ['a stranger changes nothing', 'b', '', { purge: true }, ['gone', 'gone', false, '']],
])('when a user goes, %s', ([, users, former, flags, expected]) => {
  const byName = (names) => Object.fromEntries(names.split(' ').flatMap((one) => (one ? [[one, one]] : [])));
  const { state, ...run } = Object.assign({ state: 'installed', purge: false, isInstalled: true }, flags);
  const before = { state, users: byName(users), keptFor: byName(former) };
  const { decision, ifLeft, purges, usage } = planLeave(before, { annotation: 'a', instance: 'a' }, run);
  expect([decision.verdict, ifLeft.verdict, purges, Object.keys(usage?.keptFor ?? {}).join()]).toEqual(
    expected,
  );
});
