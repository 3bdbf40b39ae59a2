import { splitSpec, type Kube, type ResourceSpec } from '#kube';
import type { StepContext } from '#engine';
import type { KnownStep, Use } from './uses.ts';

type Where = { readonly namespace?: string; readonly allNamespaces?: boolean } | undefined;

const VERBS: Readonly<Record<string | symbol, readonly string[]>> = {
  get: ['get'],
  list: ['list'],
  watch: ['get', 'list', 'watch'],
};

/** What a prerequisite's `detect` reads, found by running it. It changes nothing, and any preview runs it. */
export async function usesOfDetection({ options }: KnownStep, context: StepContext): Promise<Use[]> {
  const uses: Use[] = [];
  const note = (verbs: readonly string[], spec: ResourceSpec, where: Where) => {
    const { kind, name, namespace = where?.namespace ?? context.namespace } = splitSpec(spec);
    uses.push({ kind, name, verbs, namespace: where?.allNamespaces ? undefined : namespace });
  };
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
    await (options.detect as (context: StepContext, values: unknown) => unknown)(
      { ...context, kube },
      options.with ?? {},
    );
  } catch {
    // With no cluster, or with no CRD yet, what it has asked so far is all that can be known.
    context.signal.throwIfAborted();
  }
  return uses;
}
