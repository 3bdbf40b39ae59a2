import { describe, expect, test } from 'vitest';
import { refusal } from '../src/render/answers.ts';
import { interestsIn } from '../src/render/interests.ts';
import { changedReads, noteReads } from '../src/render/noted-reads.ts';

const READER = { name: 'app', namespace: 'shop', salt: 'salt' };
const ONE = '/api/v1/namespaces/shop/secrets/db';
const LIST = '/api/v1/namespaces/shop/secrets';
const MISSING = refusal(404, 'not found');
const ok = (body) => ({ status: 200, body });
const secret = (name, { metadata, ...fields } = {}) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace: 'shop', ...metadata },
  ...fields,
});
const list = (...items) =>
  ok({ kind: 'SecretList', metadata: { resourceVersion: `${items.length}` }, items });
const apis = (groups, freshness) =>
  ok({
    items: Object.entries(groups).map(([name, kinds]) => ({
      metadata: { name },
      versions: [{ version: 'v1', freshness, resources: kinds.map((kind) => ({ responseKind: { kind } })) }],
    })),
  });
const oldApis = (...names) =>
  ok({ groups: names.map((name) => ({ versions: [{ groupVersion: `${name}/v1` }] })) });
const crd = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'as.a.io' },
  spec: { group: 'a.io', names: { kind: 'A' }, versions: [{ name: 'v1', served: true }] },
};

function note(template, path, answer, own = []) {
  const answers = new Map([
    ['/api/v1', ok({ resources: [{ name: 'secrets', kind: 'Secret' }] })],
    [path, answer],
  ]);
  return noteReads(answers, own, interestsIn([template]), READER);
}

async function hasChanged(template, path, before, after, own) {
  // As the record stores it.
  const noted = JSON.parse(JSON.stringify(note(template, path, before, own)));
  return (await changedReads(noted, async () => after, READER)).length > 0;
}

describe('a rendering', () => {
  const [v33, v34] = [ok({ gitVersion: 'v1.33.0' }), ok({ gitVersion: 'v1.34.0' })];
  const touched = ok(secret('db', { metadata: { resourceVersion: '2' }, status: { ready: true } }));
  const HAS = '.Capabilities.APIVersions.Has';

  test.each([
    ['the cluster is upgraded', '.Capabilities.KubeVersion.Minor', '/version', v33, v34],
    ['it passes all capabilities on', 'toYaml .Capabilities', '/version', v33, v34],
    ['an object appears', '', ONE, MISSING, ok(secret('db'))],
    ['an object goes', '', ONE, ok(secret('db')), MISSING],
    ['its data changes', '', ONE, ok(secret('db')), ok(secret('db', { data: { k: 'eA==' } }))],
    ['a status that it reads changes', '$db.status', ONE, ok(secret('db')), touched],
    ['it may no longer read it', '', ONE, MISSING, refusal(403, 'no')],
    ['a list grows', '', LIST, list(), list(secret('db'))],
    ['its API comes', `${HAS} "a.io/v1"`, '/apis', apis({}), apis({ 'a.io': ['A'] })],
    ['its API goes', `${HAS} "a.io/v1"`, '/apis', apis({ 'a.io': ['A'] }), apis({})],
    ['its kind comes', `${HAS} "a.io/v1/B"`, '/apis', apis({ 'a.io': ['A'] }), apis({ 'a.io': ['A', 'B'] })],
    ['any kind comes, if it computes the name', `${HAS} $name`, '/apis', apis({}), apis({ 'b.io': ['B'] })],
    ['its API comes to an old server', `${HAS} "a.io/v1/A"`, '/apis', oldApis(), oldApis('a.io')],
  ])('is out of date when %s', async (_case, ...given) => {
    expect(await hasChanged(...given)).toBe(true);
  });

  test.each([
    ['it does not read the version', '', '/version', v33, v34],
    ['only what it does not read has changed', '', ONE, ok(secret('db')), touched],
    ['its own object appears', '', ONE, MISSING, ok(secret('db')), [secret('db')]],
    ['its own object appears in a list', '', LIST, list(), list(secret('db')), [secret('db')]],
    ['a revision is stored', '', LIST, list(), list(secret('r', { type: 'helm.sh/release.v1' }))],
    ['the record is written', '', LIST, list(), list(secret('r', { type: 'slipway/record' }))],
    ['another API comes', `${HAS} "a.io/v1"`, '/apis', apis({}), apis({ 'b.io': ['B'] })],
    ['its own kind comes', `${HAS} "a.io/v1"`, '/apis', apis({}), apis({ 'a.io': ['A'] }), [crd]],
    ['its API is down', `${HAS} "a.io/v1"`, '/apis', apis({ 'a.io': ['A'] }), apis({ 'a.io': [] }, 'Stale')],
  ])('still holds when %s', async (_case, ...given) => {
    expect(await hasChanged(...given)).toBe(false);
  });

  test('is noted with no content, and with nothing to ask if it has read only its own objects', () => {
    expect(note('', ONE, ok(secret('db', { data: { k: 'eA==' } })))).toEqual({
      answers: { [ONE]: expect.stringMatching(/^[\w-]{22}$/) },
      fields: [],
    });
    expect(note('', ONE, MISSING, [secret('db')])).toEqual({ lacked: ['Secret/shop/db'] });
  });
});
