import {
  accountOf,
  binds,
  containersOf,
  groupKind,
  groupOf,
  type BuiltIn,
  type KindRef,
  type KubeObject,
} from '#kube';

/** An object of the install, and the steps that have it. */
export interface Installed {
  readonly live: KubeObject;
  readonly steps: readonly string[];
}

/** What the record says of a custom kind. */
export interface Provenance {
  /** The steps that have installed its CRD. */
  readonly definedBy: readonly string[];
  /** The steps that the install's own resources of the kind came after. */
  readonly after: ReadonlySet<string>;
}

type Rule = NonNullable<BuiltIn<'Role'>['rules']>[number];

export function isLongRunning(kind: KindRef): boolean {
  return /^(Deployment|StatefulSet|DaemonSet)\.apps$/.test(groupKind(kind));
}

export function isRbac({ apiVersion }: KindRef): boolean {
  return groupOf(apiVersion) === 'rbac.authorization.k8s.io';
}

/** The install's workloads that look after a custom kind. Nothing states that, so the best sign that any of them gives decides. */
export function operatorsOf(
  kind: KindRef,
  { definedBy, after }: Provenance,
  installed: readonly Installed[],
): Installed[] {
  const objects = installed.map(({ live }) => live);
  const mayWrite = ({ live }: Installed, group: string) =>
    rulesOf(live, objects).some(
      ({ apiGroups = [], verbs }) =>
        apiGroups.includes(group) && verbs.some((verb) => /^(\*|update|patch)$/.test(verb)),
    );
  const isDefinedHere = definedBy.length > 0;
  const comesBefore = ({ steps }: Installed) => steps.some((step) => after.has(step));
  const looksLikeOne = (one: Installed) =>
    mayWrite(one, '*') || /operator|controller|manager/.test(one.live.metadata.name);

  const signs: ((workload: Installed) => boolean)[] = [
    (one) => mayWrite(one, groupOf(kind.apiVersion)),
    ({ steps }) => steps.some((step) => definedBy.includes(step)),
    (one) => looksLikeOne(one) && (isDefinedHere || comesBefore(one)),
    (one) => isDefinedHere && comesBefore(one),
  ];
  const workloads = installed.filter(({ live }) => isLongRunning(live));
  return signs.map((sign) => workloads.filter(sign)).find((some) => some.length > 0) ?? [];
}

/** Whether one workload can take the place of another, as after a rename. */
export function runSameProgram(one: KubeObject, other: KubeObject): boolean {
  const programOf = (workload: KubeObject) =>
    containersOf(workload)
      .map(({ fields }) => String(fields.image).replace(/(:[^/:@]+)?(@.*)?$/, ''))
      .join();
  return programOf(one) === programOf(other);
}

/** Whoever writes a resource's status is its operator. One that wrote its spec too has made it for its own use. */
export function isOperatorsOwn({ metadata: { managedFields = [] } }: KubeObject): boolean {
  const writers = managedFields
    .filter(({ subresource }) => subresource === 'status')
    .map(({ manager }) => manager);
  return writers.length > 0 && managedFields.every(({ manager }) => writers.includes(manager));
}

function rulesOf(workload: KubeObject, objects: readonly KubeObject[]): Rule[] {
  const bindings = objects.filter(
    (one) => isRbac(one) && one.kind.endsWith('Binding'),
  ) as BuiltIn<'RoleBinding'>[];
  return bindings
    .filter((binding) => binds(binding, accountOf(workload)))
    .flatMap(({ roleRef: { kind, name }, metadata }) => {
      if (name === 'cluster-admin') return [{ apiGroups: ['*'], verbs: ['*'] }];
      const namespace = kind === 'Role' ? metadata.namespace : undefined;
      const role = objects.find(
        (one) => one.kind === kind && one.metadata.name === name && one.metadata.namespace === namespace,
      );
      return (role as BuiltIn<'Role'> | undefined)?.rules ?? [];
    });
}
