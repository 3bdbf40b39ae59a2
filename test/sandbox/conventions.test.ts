import { describe, expect, test } from 'vitest';
import { helmChart, kubectlApply, task, waitFor } from 'slipway/steps';
import { clusterFromKubeconfig, readLive } from '#kube';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, object, unique, widgets } from '../support/objects.ts';
import { gate, succeeded } from '../support/runs.ts';
import { proxyTo } from '../support/servers.ts';

const fresh = useCluster();
const JSON_TYPE = { 'content-type': 'application/json' };
const answer = (response, code, body = {}, headers = {}) =>
  response.writeHead(code, { ...JSON_TYPE, ...headers }).end(JSON.stringify(body));
const role = (name) => object('rbac.authorization.k8s.io/v1', 'Role', name, { rules: [] });
const queryOf = (request) => Object.fromEntries(new URL(request.url, 'http://proxy').searchParams);

/** A namespace, and a way to use a step's client in it through a stand-in for a gateway. */
async function behind(intercept = (_request, _response, forward) => forward()) {
  const cluster = fresh();
  await cluster.createNamespace();
  const options = { cluster: clusterFromKubeconfig(await proxyTo(cluster.kubeconfigText, intercept)) };
  const use = async (work) => {
    const value = task('t', { run: (_, { kube }) => work(kube) });
    const { outputs, ...outcome } = await cluster.attempt([], { outputs: { value }, ...options });
    return { value: outputs.value, ...outcome };
  };
  return { ...cluster, options, use };
}

/** Spoils the first request that matches, and only that. */
function once(matches, spoil) {
  let isSpent = false;
  return (request, response, forward) => {
    if (isSpent || !matches(request)) return forward();
    isSpent = true;
    return spoil(response, forward);
  };
}
const loseReply = (response, forward) => forward(() => response.destroy());
const losing = (method) => once((request) => request.method === method, loseReply);

describe('names', () => {
  test('that need escaping are applied, waited for and removed', async () => {
    const { install, remove, names } = fresh();
    const odd = ['system:a', 'a b', 'a,b=c', 'a?b#c', 'a+b&c', 'a\\b', 'é', '...'];
    const { apiVersion, kind } = role('any');
    const waits = odd.map((name, index) => waitFor(`w${index}`, { resource: { apiVersion, kind, name } }));
    await install([kubectlApply('m', { objects: odd.map(role) }), ...waits]);
    expect((await names('roles')).toSorted()).toEqual(odd.toSorted());
    await remove();
    expect(await names('roles')).toEqual([]);
  });

  test.each(['a/b', '50%'])('that no path can hold, as %s, are refused at once', async (name) => {
    const { attempt, remove } = fresh();
    const { error } = await attempt([kubectlApply('m', { objects: [role(name)] })]);
    expect([error.code, error.message]).toEqual([
      'INVALID_OBJECT',
      expect.stringContaining(`"${name}" is not a valid name`),
    ]);
    await remove();
  });

  test('cannot add a term to a selector', async () => {
    const { kube, createNamespace } = fresh();
    await createNamespace();
    const names = ['a,b=c\\'];
    expect(await kube.watch('secrets', { names }, ({ objects }) => objects)).toEqual([]);
    await expect(kube.list('secrets', { selector: { app: 'a,b' } })).rejects.toThrow(
      'no object can have the label "app" with the value "a,b"',
    );
  });
});

describe('a list', () => {
  test('comes in pages, and in one piece once a continue token has expired', async () => {
    const seen = [];
    let isExpiring = false;
    const { use, kube } = await behind((request, response, forward) => {
      if (!request.url.includes('/roles')) return forward();
      const { limit, continue: token } = queryOf(request);
      seen.push(token ? 'next' : limit ? 'first' : 'whole');
      request.url = request.url.replace('limit=500', 'limit=2');
      return token && isExpiring ? answer(response, 410, { reason: 'Expired' }) : forward();
    });
    const names = ['a', 'b', 'c', 'd', 'e'];
    for (const name of names) await kube.create(role(name));
    const list = () =>
      use(async (client) => (await client.list('roles')).map(({ metadata }) => metadata.name));
    expect([(await list()).value, seen.splice(0)]).toEqual([names, ['first', 'next', 'next']]);
    isExpiring = true;
    expect([(await list()).value, seen]).toEqual([names, ['first', 'next', 'whole']]);
  });

  test('without a resourceVersion, as of metrics, is not asked for in a busy loop', async () => {
    const verbs = [];
    const { use } = await behind((request, response, forward) => {
      if (!request.url.includes('/roles')) return forward();
      verbs.push(queryOf(request).watch ? 'watch' : 'list');
      if (verbs.at(-1) === 'watch') return answer(response, 405);
      return answer(response, 200, { metadata: {}, items: verbs.length > 1 ? [role('r')] : [] });
    });
    await use((kube) => kube.watch('roles', {}, ({ objects }) => objects[0]));
    expect(verbs.slice(0, 3)).toEqual(['list', 'watch', 'list']);
  });
});

describe('a watch', () => {
  test("starts at its list's resourceVersion, and takes a bookmark for no object", async () => {
    const { use } = await behind((request, response, forward) => {
      if (!request.url.includes('/roles')) return forward();
      const { watch, resourceVersion } = queryOf(request);
      if (!watch) return answer(response, 200, { metadata: { resourceVersion: 'opaque' }, items: null });
      const events = [
        { type: 'BOOKMARK', object: { kind: 'Role', metadata: { resourceVersion: 'later' } } },
        { type: 'ADDED', object: role(resourceVersion) },
      ];
      return response
        .writeHead(200, JSON_TYPE)
        .write(events.map((one) => `${JSON.stringify(one)}\n`).join(''));
    });
    const { value } = await use((kube) =>
      kube.watch('roles', {}, ({ objects }) => (objects.length > 0 ? objects : undefined)),
    );
    expect(value).toEqual([role('opaque')]);
  });

  test.each([
    ['in good order goes on from its bookmark', (response) => response.end(), ['list', 'first', 'marked']],
    [
      'by breaking off is replaced by a list',
      (response) => response.destroy(),
      ['list', 'first', 'list', 'first'],
    ],
  ])('of many objects that ends %s', async (_, end, expected) => {
    const requests = [];
    const items = Array.from({ length: 100 }, (_item, index) => role(`r${index}`));
    const { use } = await behind((request, response, forward) => {
      if (!request.url.includes('/roles')) return forward();
      const { watch, resourceVersion, timeoutSeconds } = queryOf(request);
      requests.push(watch && timeoutSeconds ? resourceVersion : 'list');
      if (!watch) return answer(response, 200, { metadata: { resourceVersion: 'first' }, items });
      const send = (type, one) =>
        response.writeHead(200, JSON_TYPE).write(`${JSON.stringify({ type, object: one })}\n`);
      if (requests.length > 2) return send('ADDED', role('late'));
      send('BOOKMARK', { kind: 'Role', metadata: { resourceVersion: 'marked' } });
      return setTimeout(end, 2500, response);
    });
    const { value } = await use((kube) => kube.watch('roles', {}, ({ objects }) => objects[100]));
    expect([value, requests]).toEqual([role('late'), expected]);
  });

  test('that missed an object being replaced still reports the old one as deleted', async () => {
    const { open, opened } = gate();
    const { use, kube } = await behind((request, response, forward) =>
      queryOf(request).watch ? open(response) : forward(),
    );
    const { metadata } = await kube.create(role('r'));
    const watching = use((client) => client.watch('roles', {}, ({ deleted }) => deleted[0]?.metadata.uid));
    const stalled = await opened;
    await kube.delete('role/r');
    await kube.create(role('r'));
    stalled.end();
    expect((await watching).value).toBe(metadata.uid);
  });
});

test("each of the server's warnings arrives by itself", async () => {
  const { use } = await behind();
  const env = [{ name: 'A' }, { name: 'A' }, { name: 'A' }];
  const { warnings } = await use((kube) =>
    kube.create(deployment('d', { container: { env } }), { dryRun: true }),
  );
  expect(warnings).toEqual(
    [1, 2].map((index) => expect.stringContaining(`env[${index}]: hides previous definition of "A"`)),
  );
});

// The rule stands in for an API server that has forgotten the CRD, which takes a restart at the right instant.
test.for([
  ['manifest', (crd) => kubectlApply('m', { objects: [crd] })],
  ['chart', (crd) => helmChart('m', { chart: chartWith({ 'crd.yaml': [crd] }) })],
])("a %s's CRD that stays unestablished is changed, and then left as it was", async ([, stepWith]) => {
  let nudges = 0;
  const { install, options, kube } = await behind(({ url, headers }, _response, forward) => {
    if (url.includes('/customresourcedefinitions/') && /merge-patch/.test(headers['content-type']))
      nudges += 1;
    return forward();
  });
  const { crd } = widgets();
  const readiness = {
    CustomResourceDefinition: () => (nudges ? undefined : { state: 'pending', message: 'forgotten' }),
  };
  await install([stepWith(crd)], { ...options, readiness });
  const { annotations } = (await kube.get(`crd/${crd.metadata.name}`)).metadata;
  expect([nudges, annotations['slipway/nudge']]).toEqual([2, undefined]);
});

describe('a write whose reply is lost', () => {
  test.each([{ stringData: { a: 'b' } }, {}])(
    'creates once, and does not take its own object for a clash: %j',
    async (fields) => {
      const { use, kube } = await behind(losing('POST'));
      const { value } = await use((client) => client.create(object('v1', 'Secret', 's', fields)));
      expect(value.metadata.uid).toBe((await kube.get('secret/s')).metadata.uid);
    },
  );

  test("still clashes with someone else's", async () => {
    const { use, kube } = await behind(losing('POST'));
    const same = configMap('c', { a: 'b' });
    await kube.create(same);
    expect((await use((client) => client.create(same))).error.message).toMatch(/already exists/);
  });

  test('makes an object anew, where the old one could not be changed', async () => {
    let isGone = false;
    const isMaking = ({ method, url }) => {
      isGone ||= method === 'DELETE' && url.includes('/configmaps/');
      return isGone && method === 'PATCH' && url.includes('/configmaps/');
    };
    const { install, options, kube } = await behind(once(isMaking, loseReply));
    const frozen = (a) => [
      kubectlApply('m', { recreate: true, objects: [{ ...configMap('c', { a }), immutable: true }] }),
    ];
    await install(frozen('old'));
    await install(frozen('new'), options);
    expect([isGone, (await kube.get('cm/c')).data]).toEqual([true, { a: 'new' }]);
  });

  test('deletes, and says so', async () => {
    const { use, kube } = await behind(losing('DELETE'));
    await kube.create(configMap('c'));
    expect((await use((client) => client.delete('cm/c'))).value).toBe(true);
  });

  test('is not sent again where it would make a second object', async () => {
    const { use, names } = await behind(losing('POST'));
    const { error } = await use((kube) => kube.create(configMap(undefined, {}, { generateName: 'c-' })));
    expect(error.message).toMatch(
      /may have taken effect, and is not safe to send again\. Give the object a name/,
    );
    expect(await names('cm')).toHaveLength(1);
  });

  test('is not sent again where it would add to a list twice', async () => {
    const { use, kube } = await behind(losing('PATCH'));
    await kube.create(object('v1', 'ServiceAccount', 's', { secrets: [{ name: 'a' }] }));
    const patch = [{ op: 'add', path: '/secrets/-', value: { name: 'b' } }];
    const { error } = await use((client) => client.patch('sa/s', patch, { type: 'json' }));
    expect(error.message).toMatch(/not safe to send again\. Begin the patch with a "test"/);
    expect((await kube.get('sa/s')).secrets).toEqual([{ name: 'a' }, { name: 'b' }]);
  });

  test('gives up a shared object, and says whose it stays', async () => {
    let isRemoving = false;
    const isUnmarking = ({ method, url }) => isRemoving && method === 'PATCH' && url.includes('/configmaps/');
    const { install, remove, options } = await behind(once(isUnmarking, loseReply));
    const steps = [kubectlApply('m', { objects: [configMap('c', { a: 'b' })] })];
    const instance = unique();
    await install(steps);
    await install(steps, { instance });
    isRemoving = true;
    expect((await remove(steps, options)).kept['ConfigMap/c']).toBe(`it is also owned by "${instance}"`);
  });

  test("purges the record's namespace, although the Lease goes before the answer comes", async () => {
    let isLeaseGone = false;
    let hasMissedLease = false;
    const stateNamespace = unique();
    const { install, remove, options, kube, namespace } = await behind((request, response, forward) => {
      const isHome = request.method === 'DELETE' && request.url.endsWith(`/namespaces/${stateNamespace}`);
      if (isLeaseGone && request.url.includes('/leases/'))
        response.on('close', () => (hasMissedLease = true));
      if (!isHome || hasMissedLease) return forward();
      return forward(async () => {
        await kube.delete(`lease/slipway.${namespace}`, { namespace: stateNamespace });
        isLeaseGone = true;
        response.destroy();
      });
    });
    await install([kubectlApply('m', { objects: [configMap('c')] })], { stateNamespace });
    const { removed } = await remove([], { ...options, stateNamespace, purge: true });
    expect([removed.at(-1), hasMissedLease]).toEqual([`Namespace/${stateNamespace}`, true]);
  });
});

describe("a gateway's answer", () => {
  const isRead = ({ url }) => url.endsWith('/configmaps/c');

  test('that ends half-way in good order is asked for again', async () => {
    const { use, kube } = await behind(
      once(isRead, (response) => response.writeHead(200, JSON_TYPE).end('{"da')),
    );
    await kube.create(configMap('c', { a: 'b' }));
    expect((await use((client) => client.get('cm/c'))).value.data).toEqual({ a: 'b' });
  });

  test.each([
    [302, /redirected \(302\) to \/login\. Is the server's address right/],
    [400, /answered 400/],
  ])('of %i is not taken to mean that an object is gone', async (code, message) => {
    const { use } = await behind((request, response, forward) =>
      isRead(request) ? answer(response, code, {}, { location: '/login?state=s' }) : forward(),
    );
    const { error } = await use((kube) => readLive(kube, { apiVersion: 'v1', kind: 'ConfigMap', name: 'c' }));
    expect(error.message).toMatch(message);
  });

  test("of 503 to a CRD's discovery is ridden out, unlike that of an aggregated API that is down", async () => {
    const { crd, apiVersion, widget } = widgets({ status: false });
    const isDiscovery = ({ url }) => url === `/apis/${apiVersion}`;
    const { use, install, kube, namespace } = await behind(
      once(isDiscovery, (response) => answer(response, 503)),
    );
    await install([kubectlApply('m', { objects: [crd, widget('w')] })]);
    expect((await use((client) => client.list({ apiVersion, kind: 'Widget' }))).value).toHaveLength(1);

    const group = `${unique()}.example.com`;
    const spec = { group, version: 'v1', groupPriorityMinimum: 1, versionPriority: 1 };
    const backend = { insecureSkipTLSVerify: true, service: { namespace, name: 'absent' } };
    await kube.create(
      object('apiregistration.k8s.io/v1', 'APIService', `v1.${group}`, { spec: { ...spec, ...backend } }),
    );
    const complaint = () => kube.discover({ apiVersion: `${group}/v1`, kind: 'Widget' }).catch(String);
    try {
      await expect.poll(complaint).toContain(`the API ${group}/v1 is not available`);
    } finally {
      // While one is down, no namespace can finish terminating.
      await kube.delete(`apiservice/v1.${group}`);
    }
  });
});

test('"down" fetches a CRD that stays only once, and its metadata comes with its kind', async () => {
  let fetched = 0;
  const { install, remove, use, options } = await behind(({ method, url, headers }, _response, forward) => {
    const isWhole = method === 'GET' && !headers.accept.includes('PartialObjectMetadata');
    if (isWhole && url.includes('/customresourcedefinitions/')) fetched += 1;
    return forward();
  });
  const { crd } = widgets();
  const steps = [kubectlApply('m', { objects: [crd] })];
  await install(steps, options);
  fetched = 0;
  await remove(steps, options);
  expect(fetched).toBe(1);

  const { value } = await use((kube) => kube.get(`crd/${crd.metadata.name}`, { metadataOnly: true }));
  expect(value).toEqual({ ...crd, spec: undefined, metadata: expect.objectContaining(crd.metadata) });
});

test('no more than 32 requests are in flight, however many steps ask', async () => {
  const held = [];
  let [inFlight, most, total] = [0, 0, 0];
  const { begin, options } = await behind((request, response, forward) => {
    if (!request.url.includes('/configmaps/')) return forward();
    most = Math.max(most, ++inFlight);
    total += 1;
    held.push(() => (inFlight--, answer(response, 404)));
    // One is let go only when the client has used up its room, or has no more to ask.
    for (const release of held.splice(0, total === 150 ? Infinity : inFlight >= 32 ? 1 : 0))
      setImmediate(() => release());
    return undefined;
  });
  const read = (id) =>
    task(id, {
      run: (_, { kube }) => Promise.all(Array.from({ length: 50 }, (_one, n) => kube.get(`cm/c${n}`))),
    });
  await succeeded(begin(['a', 'b', 'c'].map(read), options).ended);
  expect(most).toBe(32);
});
