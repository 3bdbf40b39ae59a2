import { splitSpec, type KindRef, type KubeObject, type ResourceSpec } from '#kube';

/** What a step does with objects of one kind. */
export interface Use {
  /** As a manifest has it, or as kubectl spells it. */
  readonly kind: KindRef | string;
  /** `kind` is `plural.group`, so there is nothing to look up. */
  readonly isCrdName?: boolean;
  readonly verbs: readonly string[];
  /** Left out for every namespace. It is ignored for a kind that has none. */
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
  readonly subresource?: string | undefined;
  /** The object, where the step applies it. A recorded one has only its name. */
  readonly object?: KubeObject | undefined;
}

/** A step, with its options as far as they are known. */
export interface KnownStep {
  readonly kind: string;
  readonly namespace: string;
  readonly options: Readonly<Record<string, unknown>>;
}

export const READ = ['get', 'list', 'watch'];
const MANAGE = [...READ, 'create', 'patch', 'delete'];

const NODES: Use = { kind: 'nodes', verbs: ['list'] };

/** What the built-in steps ask of a cluster, beside the objects that they render. */
const STEP_USES: Readonly<Record<string, (step: KnownStep) => Use[] | undefined>> = {
  helmChart: ({ namespace }) => [releasesIn(namespace)],
  waitFor: (step) => subjectOf(step, READ),
  patch: (step) => subjectOf(step, [...READ, 'patch']),
  portForward: (step) =>
    subjectOf(step, ['get']).flatMap((subject) => [
      subject,
      { kind: 'pods', namespace: subject.namespace, verbs: READ },
      { kind: 'pods', subresource: 'portforward', namespace: subject.namespace, verbs: ['get', 'create'] },
    ]),
  detectDistro: () => [NODES],
  checkDistro: () => [NODES],
  checkStorageClass: () => [{ kind: 'storageclasses', verbs: ['list'] }],
  checkPermissions: permissionsOf,
  prerequisite: ({ options }) => (options.name === 'cert-manager' ? CERT_MANAGER : undefined),
};

const NEEDS_NOTHING_MORE =
  /^(kubectlApply|secret|images?|imageBuild|check|checkVersion|checkApiGroup|(existing|kind|sandbox)Cluster)$/;

/** It looks for the controller in every namespace, and tries an Issuer as a dry run. */
const CERT_MANAGER: Use[] = [
  { kind: 'deployments', verbs: ['list'] },
  { kind: 'validatingwebhookconfigurations', verbs: ['list'] },
  { kind: 'crds', name: 'certificates.cert-manager.io', verbs: ['get'] },
  {
    kind: 'issuers.cert-manager.io',
    namespace: 'default',
    name: 'slipway-dry-run',
    verbs: ['create', 'patch'],
  },
];

/** Nothing, for a step that runs the plan's own code. */
export function usesOf(step: KnownStep): Use[] | undefined {
  if (NEEDS_NOTHING_MORE.test(step.kind)) return [];
  return Object.hasOwn(STEP_USES, step.kind) ? STEP_USES[step.kind]?.(step) : undefined;
}

/** Applying an object, waiting for it, and removing it. */
export function managing(object: KubeObject, fallbackNamespace: string): Use {
  const { apiVersion, kind, metadata } = object;
  const { name, namespace = fallbackNamespace } = metadata;
  return { kind: { apiVersion, kind }, namespace, name, verbs: MANAGE, object };
}

export function releasesIn(namespace: string): Use {
  const kind = process.env.HELM_DRIVER?.startsWith('configmap') ? 'configmaps' : 'secrets';
  return { kind, namespace, verbs: [...MANAGE, 'update'] };
}

/** An upgrade of a CRD, a purge of it and the removal of its operator all list its resources first. */
export function instancesOf(crd: string): Use {
  return { kind: crd, verbs: ['list'], isCrdName: true };
}

function subjectOf({ options, namespace: fallback }: KnownStep, verbs: readonly string[]): Use[] {
  if (options.resource === undefined) return [];
  const { kind, name, namespace = fallback } = splitSpec(options.resource as ResourceSpec);
  return [{ kind, name, namespace, verbs }];
}

function permissionsOf({ options, namespace: fallback }: KnownStep): Use[] | undefined {
  if (!Array.isArray(options.can)) return undefined;
  const wishes = options.can as { verbs: string[]; resources: string[]; namespace?: string }[];
  return wishes.flatMap(({ verbs, resources, namespace = fallback }) =>
    resources.map((resource) => {
      const [kind = '', subresource] = resource.split('/');
      return { kind, subresource, verbs, namespace: namespace === '*' ? undefined : namespace };
    }),
  );
}
