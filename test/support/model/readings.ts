import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { vi } from 'vitest';

/**
 * No container runs on a sandbox, so what a pod has read is worked out: each ConfigMap and Secret as it was when the
 * pod was made. All writes of one cluster are in the order of their resourceVersions.
 */
export function followReadings(server, namespaces, cleanUp) {
  const [births, versions, runs] = [new Map(), new Map(), []];
  const controller = new AbortController();
  cleanUp(() => controller.abort());
  const get = (namespace, path) =>
    fetch(`${server}/api/v1/namespaces/${namespace}/${path}`, { signal: controller.signal });

  const follow = async (namespace, kind) => {
    const { body } = await get(namespace, `${kind}?watch=true&resourceVersion=0`);
    for await (const line of createInterface({ input: Readable.fromWeb(body) })) {
      const { type, object } = JSON.parse(line);
      if (type === 'ERROR') throw new Error(object.message);
      const [{ name, uid }, at] = [object.metadata, Number(object.metadata.resourceVersion)];
      const label = `${object.kind}/${namespace}/${name}`;
      if (kind === 'pods') births.set(uid, births.get(uid) ?? at);
      else
        versions.set(label, [
          ...(versions.get(label) ?? []),
          { at, data: type === 'DELETED' ? undefined : (object.data ?? {}) },
        ]);
    }
  };
  for (const namespace of namespaces)
    for (const kind of ['pods', 'configmaps', 'secrets'])
      follow(namespace, kind).catch((error) => {
        if (!controller.signal.aborted) throw error;
      });
  const now = async () =>
    Number((await (await get(namespaces[0], 'configmaps')).json()).metadata.resourceVersion);

  const isSeen = (pods, snapshot) =>
    pods.every(({ metadata }) => births.has(metadata.uid)) &&
    [...versions].every(
      ([label, all]) => snapshot.has(label) || !all.at(-1).data || /kube-root-ca|sh\.helm/.test(label),
    ) &&
    [...snapshot].every(
      ([label, { kind, metadata }]) =>
        !/^(ConfigMap|Secret)$/.test(kind) ||
        versions.get(label)?.at(-1).at >= Number(metadata.resourceVersion),
    );

  /** What others change is a value from outside, for which nothing rolls. */
  const isOutdated = (pod, instance, { label, key }) => {
    const pick = ({ data }) => (key ? data?.[key] : (data ?? {}));
    const all = [{ at: 0 }, ...(versions.get(label) ?? [])];
    const changed = all.findLast(
      (one, index) => index > 0 && !isDeepStrictEqual(pick(one), pick(all[index - 1])),
    );
    const read = all.findLast(({ at }) => at < births.get(pod.metadata.uid));
    return (
      !isDeepStrictEqual(pick(read), pick(all.at(-1))) &&
      runs.some((run) => run.instance === instance && run.from < changed.at && changed.at <= run.to)
    );
  };

  return {
    async during(instance, work) {
      const from = await now();
      const outcome = await work();
      runs.push({ instance, from, to: await now() });
      return outcome;
    },

    /** The pods that have read something else than what this install has since put in its place. */
    async outdated(pods, snapshot, instance) {
      await vi.waitUntil(() => isSeen(pods, snapshot), { timeout: 60_000, interval: 10 });
      return pods.flatMap((pod) =>
        sourcesOf(pod)
          .filter((source) => isOutdated(pod, instance, source))
          .map(({ label }) => `the pod ${pod.metadata.name} has read an old ${label}`),
      );
    },
  };
}

function sourcesOf({ metadata: { namespace }, spec }) {
  const [{ env = [], envFrom = [] }] = spec.containers;
  const from = (kind, ref) => (ref ? { label: `${kind}/${namespace}/${ref.name}`, key: ref.key } : []);
  return [
    ...envFrom.flatMap(({ configMapRef, secretRef }) =>
      [from('ConfigMap', configMapRef), from('Secret', secretRef)].flat(),
    ),
    ...env.flatMap(({ valueFrom }) => from('Secret', valueFrom?.secretKeyRef)),
  ];
}
