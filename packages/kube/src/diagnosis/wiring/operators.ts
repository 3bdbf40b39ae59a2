import type { BuiltIn } from '../../objects/built-in-types.ts';
import { groupOf, type KindRef, type KubeObject, type ObjectRef } from '../../objects/object.ts';
import type { Case } from '../case/case.ts';
import { commandOf } from '../case/containers.ts';
import { templateOf } from '../case/relations.ts';
import { accountOf, bindingsIn, rulesOf, type Wish } from './rbac.ts';

export const OPERATOR_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'] as const;

const SCOPE_VARIABLE = /^(\w+_)?(WATCH(ED)?|TARGET|ALLOWED)_NAMESPACES?$|^(NAMESPACES|STRIMZI_NAMESPACE)$/;
const SCOPE_FLAG =
  /(--?(?:(?:watch(?:ed)?|target)-?)namespaces?|--namespaces?)[= ]([a-z\d][a-z\d,-]*|\$\(\w+\))/i;

export function crdOf({ apiVersion, kind }: KindRef, known: Case) {
  const crds = known.named('CustomResourceDefinition') as BuiltIn<'CustomResourceDefinition'>[];
  return crds.find(({ spec }) => spec.group === groupOf(apiVersion) && spec.names.kind === kind);
}

/** What a controller must be allowed, to see a custom resource. */
export function wishFor(resource: KubeObject, known: Case): Wish | undefined {
  const { group, names } = crdOf(resource, known)?.spec ?? {};
  return group && names
    ? { verb: 'list', group, resource: names.plural, namespace: resource.metadata.namespace }
    : undefined;
}

/** The workloads that were given a role for the resource's API group by name, as its operator is and a cluster-admin is not. */
export function operatorsOf(resource: KubeObject, known: Case): KubeObject[] {
  const group = groupOf(resource.apiVersion);
  const plural = wishFor(resource, known)?.resource ?? '';
  const isMeant = ({
    apiGroups = [],
    resources = [],
    verbs,
  }: NonNullable<ReturnType<typeof rulesOf>>[number]) =>
    apiGroups.includes(group) &&
    (resources.some((one) => one === '*' || one.startsWith(plural.slice(0, -3))) || !verbs.includes('list'));
  const bindings = (bindingsIn(known) ?? []).filter((binding) => rulesOf(binding, known)?.some(isMeant));
  // A binding for the wrong namespace still shows whom it was meant for.
  const isNamed = (workload: KubeObject) => {
    const { name, namespace } = accountOf(workload);
    return bindings.some(({ subjects = [] }) =>
      subjects.some(
        (one) => one.kind === 'ServiceAccount' && one.name === name && one.namespace === namespace,
      ),
    );
  };
  const workloads = OPERATOR_KINDS.flatMap((kind) => known.named(kind));
  const named = workloads.filter(isNamed);
  return named.length > 0 ? named : workloads.filter((one) => isCalledAfter(one, resource));
}

/** An operator with no role at all is known by its name. */
function isCalledAfter({ metadata: { name, namespace } }: KubeObject, resource: KubeObject): boolean {
  const stems = [resource.kind.toLowerCase(), groupOf(resource.apiVersion).split('.')[0] ?? ''];
  return (
    /operator|controller|manager/.test(name) &&
    (namespace === resource.metadata.namespace || stems.some((stem) => name.includes(stem)))
  );
}

/** The namespaces to which an operator is limited, and the setting that says so. */
export function scopeOf(operator: KubeObject): { namespaces: string[]; setting: string } | undefined {
  for (const spec of templateOf(operator)?.spec?.containers ?? []) {
    const valueOf = (wanted: (name: string) => boolean) => {
      const found = spec.env?.find(({ name }) => wanted(name));
      const isOwn = found?.valueFrom?.fieldRef?.fieldPath === 'metadata.namespace';
      return found && { setting: found.name, value: isOwn ? operator.metadata.namespace : found.value };
    };
    const [, flag, argument = ''] = SCOPE_FLAG.exec(commandOf(spec)) ?? [];
    const { setting, value } = flag
      ? {
          setting: flag,
          value: argument.startsWith('$') ? valueOf((name) => argument === `$(${name})`)?.value : argument,
        }
      : (valueOf((name) => SCOPE_VARIABLE.test(name)) ?? {});
    if (setting && value && /^[a-z\d, -]+$/.test(value) && value !== 'all')
      return { setting, namespaces: value.split(/[, ]+/) };
  }
  return undefined;
}

/** The step's custom resource that something missing is probably to be made from: it has its name, or names it. */
export function makerOf({ name, namespace }: ObjectRef, known: Case): KubeObject | undefined {
  return (known.evidence.suspects.resources ?? [])
    .flatMap((ref) => (ref.namespace === namespace && known.find(ref)) || [])
    .find(
      ({ metadata, spec }) =>
        isNamedAfter(name, metadata.name) || JSON.stringify(spec ?? {}).includes(`"${name}"`),
    );
}

/** An operator names what it makes after its resource. */
export function isNamedAfter(name: string, resource: string): boolean {
  return `${name}-`.startsWith(`${resource}-`);
}
