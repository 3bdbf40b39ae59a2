import { expect, test } from 'vitest';
import { imagesIn, mapImages, qualifiedImage } from '#kube';

const DIGEST = `sha256:${'ab'.repeat(32)}`;
const having = (fields, kind = 'Thing') => ({ apiVersion: 'v1', kind, metadata: { name: 'x' }, ...fields });
const container = (fields) => ({ spec: { containers: [fields] } });

test.each([
  ['redis', 'docker.io/library/redis:latest'],
  ['team/app:1', 'docker.io/team/app:1'],
  ['index.docker.io/redis:7', 'docker.io/library/redis:7'],
  ['localhost:5000/app', 'localhost:5000/app:latest'],
  [`quay.io/a/b@${DIGEST}`, `quay.io/a/b@${DIGEST}`],
])('a node spells %s as %s', (given, spelled) => {
  expect(qualifiedImage(given)).toBe(spelled);
});

test.each([
  ["a container's short name", container({ image: 'redis' }), ['redis']],
  ['a flag with its value', container({ args: ['--sidecar-image=team/proxy:2'] }), ['team/proxy:2']],
  ['a flag before its value', container({ args: ['--helper-image', 'busybox:1.36'] }), ['busybox:1.36']],
  ['a variable', container({ env: [{ name: 'AGENT_IMAGE', value: 'team/agent:3' }] }), ['team/agent:3']],
  ['a line of a file', { data: { 'a.yaml': 'init: quay.io/a/b:1.0\nport: 80' } }, ['quay.io/a/b:1.0']],
  [
    'several fields',
    { spec: { image: { registry: 'quay.io', repository: 'a/b', tag: '1' } } },
    ['quay.io/a/b:1'],
  ],
  ['an image volume', { spec: { volumes: [{ name: 'model', image: { reference: 'model' } }] } }, ['model']],
  ['no container that Istio fills in', container({ image: 'auto' }), []],
  ['no URL', { data: { url: 'https://example.com/a/b:1', peer: 'db.example.com:5432' } }, []],
  ['no word under a key that ends in "image"', { spec: { backgroundImage: 'none' } }, []],
])('images are found in %s', (_where, fields, found) => {
  expect(imagesIn(having(fields)).map(({ reference }) => reference)).toEqual(found);
});

test('a Secret is not read', () => {
  expect(imagesIn(having({ stringData: { image: 'quay.io/a/b:1' } }, 'Secret'))).toEqual([]);
});

test.each([
  [{ image: 'app' }, 'IfNotPresent'],
  [{ image: 'app:1', imagePullPolicy: 'Always' }, 'IfNotPresent'],
  [{ image: 'app:1' }, undefined],
  [{ image: 'app', imagePullPolicy: 'Never' }, 'Never'],
  [{ image: 'other', imagePullPolicy: 'Always' }, 'Always'],
])('with its image on the nodes, %o gets the policy %s', (given, policy) => {
  const replace = ({ reference }) => (reference.startsWith('app') ? reference : undefined);
  const mapped = mapImages(having(container(given)), replace, { isOnNodes: true });
  expect(mapped.spec.containers[0].imagePullPolicy).toBe(policy);
});

const COPY = 'r.example/team/quay.io/a/b';
test.each([
  [
    { repository: 'quay.io/a/b', tag: 'stable' },
    { repository: COPY, tag: `stable@${DIGEST}` },
  ],
  [
    { repository: 'quay.io/a/b', tag: 'v1.2.3' },
    { repository: COPY, tag: 'v1.2.3' },
  ],
  [
    { repository: 'quay.io/a/b', tag: `1.2.3@sha256:${'cd'.repeat(32)}` },
    { repository: COPY, tag: `1.2.3@${DIGEST}` },
  ],
  [
    { registry: 'quay.io', repository: 'a/b', tag: '1', digest: '' },
    { registry: 'r.example', repository: 'team/quay.io/a/b', tag: '1', digest: DIGEST },
  ],
  [
    { baseImage: 'quay.io/a/b', version: '7' },
    { baseImage: COPY, version: '7' },
  ],
])('the split reference %j is rewritten', (image, moved) => {
  const replace = ({ reference }) => `${COPY}:${/b:([^@]*)/.exec(reference)[1]}@${DIGEST}`;
  expect(mapImages(having({ spec: { image } }), replace).spec.image).toEqual(moved);
});
