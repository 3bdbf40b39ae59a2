import type { Kube, ResourceSpec, Right } from '#kube';
import type { StepContext } from '../step/context.ts';

type Where = { readonly namespace?: string; readonly allNamespaces?: boolean } | undefined;

const VERBS: Readonly<Record<string | symbol, readonly string[]>> = {
  get: ['get'],
  list: ['list'],
  watch: ['get', 'list', 'watch'],
};

/** What a prerequisite's `detect` reads, found by running it. It changes nothing, and any preview runs it. */
export async function rightsOfDetection(
  detect: (context: StepContext) => unknown,
  context: StepContext,
): Promise<Right[]> {
  const rights: Right[] = [];
  const note = (verbs: readonly string[], resource: ResourceSpec, where: Where) =>
    rights.push({ resource, verbs, namespace: where?.allNamespaces ? '*' : where?.namespace || undefined });
  const kube = new Proxy(context.kube, {
    get(target, key) {
      const member: unknown = Reflect.get(target, key);
      if (typeof member !== 'function') return member;
      return (...args: [ResourceSpec, Where]): unknown => {
        if (Object.hasOwn(VERBS, key)) note(VERBS[key] ?? [], ...args);
        return Reflect.apply(member, target, args);
      };
    },
  }) satisfies Kube;

  try {
    await detect({ ...context, kube });
  } catch {
    // With no cluster, or with no CRD yet, what it has asked so far is all that can be known.
    context.signal.throwIfAborted();
  }
  return rights;
}
