import { expect, test } from 'vitest';
import { keyOf, refOf } from '#kube';
import { metadataOfPart } from '#helm';
import { installOf, RELEASE_KIND } from '#inventory';
import { configMap } from '../../../test/support/objects.ts';
import { claimOf } from '../src/objects/ownership.ts';

const install = installOf('shop');
const release = (name) => ({ ...RELEASE_KIND, name, namespace: 'shop' });
const desired = configMap('a', { word: 'new' }, { namespace: 'shop' });
const liveWith = (annotations, word = 'old', manager = 'helm') =>
  configMap('a', { word }, { namespace: 'shop', uid: 'u', annotations, managedFields: [{ manager }] });

const LIVE = {
  missing: undefined,
  "the release's": liveWith(metadataOfPart(release('app')).annotations),
  "another release's": liveWith(metadataOfPart(release('other')).annotations),
  "the install's": liveWith({ [install.annotation]: 'shop' }, 'old', install.manager),
  "another install's": liveWith({ [installOf('blog').annotation]: 'blog' }, 'old', 'slipway/blog'),
  "a stranger's": liveWith({}, 'old', 'kubectl'),
  'an equal copy': liveWith({}, 'new', 'kubectl'),
  'replaced by hand': liveWith({}),
  'a hook': liveWith({ 'helm.sh/hook': 'pre-install' }, 'old', 'kubectl'),
};

function claim(live, known, rules) {
  const resource = known && { ...refOf(desired), ...known };
  const {
    ownership,
    resource: recorded,
    refusal,
  } = claimOf({ desired, live: LIVE[live], known: resource }, rules, install);
  return [ownership, recorded.origin, refusal?.code].join(' ').trim();
}

test.each([
  ['missing', {}, 'own made'],
  ["the install's", {}, 'own made'],
  ["another install's", {}, 'joined made'],
  ["a stranger's", {}, 'foreign found'],
  ["a stranger's", { force: true }, 'foreign found'],
  ["a stranger's", { adopt: true }, 'adopted made'],
])('for a manifest, an object that is %s, with %j, is %s', (live, rules, expected) => {
  expect(claim(live, undefined, rules)).toBe(expected);
});

test.each([
  ['missing', undefined, {}, 'own release'],
  ['missing', undefined, { isOwn: false }, 'own found'],
  ["the release's", undefined, {}, 'own release'],
  ["the release's", { origin: 'made' }, {}, 'own made'],
  ["another release's", { origin: 'release', parent: release('other') }, {}, 'foreign found taken'],
  ["another release's", undefined, { isListed: true }, 'foreign found taken'],
  ["another release's", undefined, { adopt: true }, 'adopted release'],
  ["the install's", { origin: 'made' }, {}, 'adopted release'],
  ["another install's", undefined, {}, 'foreign found taken'],
  ["a stranger's", undefined, { force: true }, 'foreign found taken'],
  ["a stranger's", undefined, { isListed: true }, 'foreign found foreign'],
  ["a stranger's", undefined, { isListed: true, force: true }, 'adopted release'],
  ['an equal copy', undefined, {}, 'foreign found taken'],
  ['an equal copy', undefined, { isListed: true }, 'adopted release'],
  ['replaced by hand', undefined, { isListed: true }, 'own release'],
  ['a hook', { origin: 'hook', parent: release('app'), uid: 'u' }, {}, 'adopted release'],
  ['a hook', { origin: 'hook', parent: release('other'), uid: 'u' }, {}, 'foreign found taken'],
])('for a release, an object that is %s, recorded as %j, with %j, is %s', (live, known, given, expected) => {
  const { isListed, isOwn = true, ...rules } = given;
  const listed = new Map(isListed ? [[keyOf(refOf(desired)), [desired]]] : []);
  expect(claim(live, known, { ...rules, partOf: { ref: release('app'), isOwn, listed } })).toBe(expected);
});
