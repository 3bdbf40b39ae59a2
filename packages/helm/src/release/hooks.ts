import { groupKind, isCrd, type KubeObject, type SourcedObject } from '#kube';
import type { HelmRelease, HookEvent, StoredHook } from './format.ts';

export type DeletePolicy = 'before-hook-creation' | 'hook-succeeded' | 'hook-failed';

/** The hooks of an event, in the order in which they run: by weight, then by name, and then as Helm has sorted the kinds. */
export function hooksFor(event: HookEvent, { hooks = [] }: Pick<HelmRelease, 'hooks'>): StoredHook[] {
  const byName = ({ name: a = '' }: StoredHook, { name: b = '' }: StoredHook) =>
    Number(a > b) - Number(a < b);
  return hooks
    .filter(({ events = [] }) => events.includes(event))
    .toSorted((a, b) => (a.weight ?? 0) - (b.weight ?? 0) || byName(a, b));
}

export function deletePoliciesOf({ delete_policies: policies = [] }: StoredHook): readonly string[] {
  return policies.length > 0 ? policies : ['before-hook-creation'];
}

/** No policy deletes a CRD, since its resources would go with it. */
export function isDeleted(when: DeletePolicy, { hook, object }: { hook: StoredHook; object: KubeObject }) {
  return !isCrd(object) && deletePoliciesOf(hook).includes(when);
}

/** Such a hook is waited for. Any other is done once it exists. */
export function runsToEnd(object: KubeObject): boolean {
  return /^(Job\.batch|Pod)$/.test(groupKind(object));
}

/** Empty, for an object that is no hook. */
export function eventsOf(object: KubeObject): string[] {
  return listIn(object, 'helm.sh/hook').map((event) => (event === 'test-success' ? 'test' : event));
}

/** Reads a hook's annotations as Helm does. */
export function toHook({ object, source }: SourcedObject, manifest: string): StoredHook {
  const [weight = ''] = listIn(object, 'helm.sh/hook-weight');
  const policies = listIn(object, 'helm.sh/hook-delete-policy');
  return {
    name: object.metadata.name,
    kind: object.kind,
    path: source,
    manifest,
    events: eventsOf(object),
    weight: /^[-+]?\d+$/.test(weight) ? Number(weight) : undefined,
    delete_policies: policies.length > 0 ? policies : undefined,
    last_run: { phase: '' },
  };
}

function listIn({ metadata }: KubeObject, annotation: string): string[] {
  const value: unknown = metadata.annotations?.[annotation];
  const text = typeof value === 'string' || typeof value === 'number' ? `${value}` : undefined;
  return text?.split(',').map((item) => item.trim().toLowerCase()) ?? [];
}
