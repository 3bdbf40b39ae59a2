import type { Kube, KubeObject } from 'slipway/kube';
import { isMap } from '../../test/support/parity/differences.ts';

/** The keys under which a pod names a ConfigMap or a Secret, in a volume or in its environment. */
const REFERENCE = /^(configMap|secret)(Ref|KeyRef)?$/;

/**
 * Tells which pods are older than the content of a ConfigMap or a Secret that they read. A sandbox has one etcd, so
 * resource versions put all its writes in order.
 */
export class Readers {
  readonly #births = new Map<string | undefined, number>();
  readonly #contents = new Map<string, { seen: string | undefined; content: string; changedAt: number }>();

  constructor(kube: Kube) {
    const follow = (kind: string, note: (object: KubeObject) => void, fieldSelector?: string) =>
      void kube
        .watch(kind, { allNamespaces: true, fieldSelector }, ({ objects }) => objects.forEach(note))
        // It ends with the sandbox. If it ends sooner, `stale` meets a pod that it has not seen.
        .catch(() => {});
    follow('pods', ({ metadata: { uid, resourceVersion } }) => {
      if (!this.#births.has(uid)) this.#births.set(uid, Number(resourceVersion));
    });
    follow('configmaps', (object) => this.#note('configMap', object));
    follow('secrets', (object) => this.#note('secret', object), 'type!=helm.sh/release.v1');
  }

  stale(objects: readonly KubeObject[]): string[] {
    return objects.filter(isRunning).flatMap(({ metadata: { uid, name, namespace }, spec }) => {
      const birth = this.#births.get(uid);
      if (birth === undefined) return `the start of Pod/${name} was not seen`;
      return [...new Set(referencesIn(spec))]
        .filter((one) => (this.#contents.get(`${namespace} ${one}`)?.changedAt ?? 0) > birth)
        .map((one) => `Pod/${name} has read an older ${one}`);
    });
  }

  #note(
    kind: string,
    { metadata: { name, namespace, resourceVersion }, data, binaryData }: KubeObject,
  ): void {
    const key = `${namespace} ${kind}/${name}`;
    const known = this.#contents.get(key);
    if (known && known.seen === resourceVersion) return;
    const content = JSON.stringify([data, binaryData]);
    // A real pod waits for one that is still to be made, so its making is no change.
    const changedAt = !known ? 0 : known.content === content ? known.changedAt : Number(resourceVersion);
    this.#contents.set(key, { seen: resourceVersion, content, changedAt });
  }
}

/** A Job's pod does not count. */
export function isRunning({ kind, spec }: KubeObject): boolean {
  return kind === 'Pod' && spec?.restartPolicy === 'Always';
}

function referencesIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(referencesIn);
  return Object.entries(isMap(value) ? value : {}).flatMap(([key, child]) => {
    const kind = REFERENCE.exec(key)?.[1];
    return kind && isMap(child) ? `${kind}/${String(child.secretName ?? child.name)}` : referencesIn(child);
  });
}
