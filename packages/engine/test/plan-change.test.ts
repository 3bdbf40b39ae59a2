import { expect, test } from 'vitest';
import { keyDigest } from '#core';
import { planChange } from '../src/prerequisite/plan-change.ts';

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
])('%s', ([, users, content, { hasMadeIt = true, ...more }, expected]) => {
  const recipes = Object.entries(users).map(([user, [has, asked]]) => [
    user,
    { content: keyed(has), details: keyed(V1), asked: keyed(asked) },
  ]);
  const usage = {
    users: Object.fromEntries(Object.keys(users).map((user) => [user, user])),
    recipes: Object.fromEntries(recipes),
    installed: keyed(V1),
  };
  expect(planChange(usage, 'a', { content, details: V1, isOpen: false, ...more }, { hasMadeIt }).action).toBe(
    expected,
  );
});

test.for([
  ['the only user takes it to a new login', { a: V1 }, V2, 'follow'],
  ['and back to no registry', { a: V1 }, undefined, 'follow'],
  ['so does the user whose login it has', { a: V1, b: OTHER }, V2, 'follow'],
  ['but no other user', { a: OTHER, b: V1 }, V2, 'keep'],
  ['until that one is left alone with it', { a: OTHER }, OTHER, 'follow'],
  ['the same login changes nothing', { a: V1 }, V1, 'keep'],
])('in a bundle, %s', ([, users, access, expected]) => {
  const recipeWith = (login) => ({ content: keyed(V1), details: keyed(V1), access: keyed(login) });
  const usage = {
    users: Object.fromEntries(Object.keys(users).map((user) => [user, user])),
    recipes: Object.fromEntries(Object.entries(users).map(([user, login]) => [user, recipeWith(login)])),
    installed: keyed(V1),
    access: keyed(V1),
  };
  const recipe = { content: V1, details: V1, access, isOpen: false };
  expect(planChange(usage, 'a', recipe, { hasMadeIt: true }).action).toBe(expected);
});
