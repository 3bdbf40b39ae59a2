import { groupBy } from '#core';
import type { BuiltIn, KubeObject } from '#kube';

interface Kind {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly plural: string;
  readonly scope: string;
}

/** The parts of the three documents of discovery that name kinds. */
interface Discovery {
  readonly items?: readonly {
    readonly metadata?: { readonly name?: string };
    readonly versions?: AggregatedVersion[];
  }[];
  readonly groups?: readonly object[];
  readonly resources?: readonly object[];
}

interface AggregatedVersion {
  readonly version: string;
  readonly resources?: readonly object[];
}

const VERBS = ['get', 'list'];

/**
 * An answer of discovery as it will be once these CRDs exist, since Helm installs `crds/` before it renders. Nothing,
 * for any other path, or where they add nothing.
 */
export function withKindsOf(crds: readonly KubeObject[], path: string, answer: unknown): object | undefined {
  const kinds = crds.flatMap(kindsIn);
  const known = (answer ?? {}) as Discovery;
  if (path === '/apis' && answer && kinds.length > 0)
    return known.groups ? withGroups(known, kinds) : withAggregated(known, kinds);

  const here = kinds.filter(({ group, version }) => path === `/apis/${group}/${version}`);
  if (here.length === 0) return undefined;
  const resources = here.map(({ kind, plural, scope }) => ({
    name: plural,
    kind,
    namespaced: scope === 'Namespaced',
    verbs: VERBS,
  }));
  const groupVersion = path.slice('/apis/'.length);
  return { kind: 'APIResourceList', groupVersion, resources: [...(known.resources ?? []), ...resources] };
}

function withAggregated(known: Discovery, kinds: readonly Kind[]): object {
  const groups = new Map((known.items ?? []).map((item) => [item.metadata?.name, item.versions ?? []]));
  for (const { group, version, kind, plural, scope } of kinds) {
    const versions = groups.get(group) ?? [];
    const added = { resource: plural, responseKind: { group, version, kind }, scope, verbs: VERBS };
    const resources = [...(versions.find((one) => one.version === version)?.resources ?? []), added];
    groups.set(group, [...versions.filter((one) => one.version !== version), { version, resources }]);
  }
  return { ...known, items: [...groups].map(([name, versions]) => ({ metadata: { name }, versions })) };
}

/** For a server before Kubernetes 1.30. A group may be listed twice. */
function withGroups(known: Discovery, kinds: readonly Kind[]): object {
  const added = [...groupBy(kinds, ({ group, version }) => `${group}/${version}`)].map(
    ([groupVersion, [{ group, version }]]) => ({ name: group, versions: [{ groupVersion, version }] }),
  );
  return { ...known, groups: [...(known.groups ?? []), ...added] };
}

export function kindsIn(crd: KubeObject): Kind[] {
  const spec = (crd.spec ?? {}) as Partial<BuiltIn<'CustomResourceDefinition'>['spec']>;
  const { group = '', names: { kind = '', plural = '' } = {}, scope = '', versions } = spec;
  // The server says what is wrong with a CRD that lacks these.
  const served = Array.isArray(versions) ? versions.filter((one) => one?.served) : [];
  return served.map(({ name }) => ({ group, version: name, kind, plural, scope }));
}
