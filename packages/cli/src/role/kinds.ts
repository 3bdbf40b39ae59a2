import {
  BUILT_IN_KINDS,
  findBuiltInKind,
  groupOf,
  isCrd,
  type BuiltIn,
  type KindRef,
  type KubeObject,
} from '#kube';

/** A kind, as RBAC names it. */
export interface RbacKind {
  readonly group: string;
  readonly plural: string;
  readonly namespaced: boolean;
}

export function builtInKind(kind: KindRef | string): RbacKind | undefined {
  const found = findBuiltInKind(spellingOf(kind));
  if (!found || (typeof kind !== 'string' && groupOf(kind.apiVersion) !== groupOf(found.apiVersion)))
    return undefined;
  const [apiVersion, scope, plural] = BUILT_IN_KINDS[found.kind as keyof typeof BUILT_IN_KINDS];
  return { group: groupOf(apiVersion), plural, namespaced: scope === 'namespaced' };
}

/** The kind that one of these objects defines. */
export function definedKind(kind: KindRef | string, objects: readonly KubeObject[]): RbacKind | undefined {
  const { name, group } = partsOf(kind);
  for (const crd of objects.filter(isCrd)) {
    const { spec } = crd as Partial<BuiltIn<'CustomResourceDefinition'>>;
    if (!spec?.names || (group && group !== spec.group)) continue;
    const { kind: proper, plural, singular, shortNames = [] } = spec.names;
    if ([proper?.toLowerCase(), plural, singular, ...shortNames].includes(name))
      return { group: spec.group, plural, namespaced: spec.scope !== 'Cluster' };
  }
  return undefined;
}

/** By the rule that generators of CRDs follow, and in a namespace, as most kinds are. */
export function guessedKind(kind: KindRef | string): RbacKind | undefined {
  const { name, group } = partsOf(kind);
  if (!/^[a-z\d-]+$/.test(name) || !/^[a-z\d.-]+$/.test(group)) return undefined;
  const isPlural = typeof kind === 'string' && /[^s]s$/.test(name);
  const plural = `${name.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?<=s|x|ch|sh)$/, 'e')}s`;
  return { group, plural: isPlural ? name : plural, namespaced: true };
}

/** A CRD's name is `plural.group`. Its scope does not matter to a rule for the whole cluster. */
export function kindOfCrd(crd: KindRef | string): RbacKind {
  const { name, group } = partsOf(crd);
  return { group, plural: name, namespaced: false };
}

export function spellingOf(kind: KindRef | string): string {
  return typeof kind === 'string' ? kind : [kind.kind, groupOf(kind.apiVersion)].filter(Boolean).join('.');
}

function partsOf(kind: KindRef | string): { name: string; group: string } {
  const [name = '', ...rest] = spellingOf(kind).toLowerCase().split('.');
  return { name, group: rest.join('.') };
}
