import { childOf } from '../../apply/field-path.ts';
import { groupKind, type KubeObject } from '../../objects/object.ts';
import { conditionsOf, describeCondition, findCondition, isStale, STALE } from '../status/conditions.ts';
import { failed, pending, ready, readyBut, type Readiness } from '../status/verdict.ts';
import { conventionalReadiness } from './conventions.ts';

type Rule = (object: KubeObject) => Readiness;

/** What installers meet most. Their controllers always report, so silence from one is "not yet". */
const RULES: readonly (readonly [RegExp, Rule])[] = [
  [/^CertificateRequest\.cert-manager\.io$/, certificateRequest],
  [/^(Certificate|Issuer|ClusterIssuer)\.cert-manager\.io$/, needing('Ready')],
  [/^Subscription\.operators\.coreos\.com$/, subscription],
  [/^ClusterServiceVersion\.operators\.coreos\.com$/, clusterServiceVersion],
  [
    /^CatalogSource\.operators\.coreos\.com$/,
    (source) => is(source, 'connectionState.lastObservedState', 'READY'),
  ],
  [/^MachineConfigPool\.machineconfiguration\.openshift\.io$/, machineConfigPool],
  [/^KataConfig\.kataconfiguration\.openshift\.io$/, kataConfig],
  [/\.(source|kustomize|helm|image)\.toolkit\.fluxcd\.io$/, flux],
  [/^Application\.argoproj\.io$/, argoApplication],
  [/^Rollout\.argoproj\.io$/, argoRollout],
  [
    /\.(serving|operator|sources|messaging|flows)\.knative\.dev$|^(Broker|Trigger)\.eventing\.knative\.dev$/,
    needing('Ready'),
  ],
  [/^(Provider|Configuration|Function)\.pkg\.crossplane\.io$/, needing('Installed', 'Healthy')],
  [/^CompositeResourceDefinition\.apiextensions\.crossplane\.io$/, needing('Established')],
  [/^(Cluster)?ProviderConfig\..*\.(crossplane|upbound)\.io$/, () => ready('exists')],
  // Their CRDs have conditions, which Istio writes only on request.
  [/\.(networking|security|telemetry|extensions)\.istio\.io$/, mayBeSilent],
];

export function customReadiness(object: KubeObject): Readiness {
  const name = groupKind(object);
  const rule = RULES.find(([pattern]) => pattern.test(name))?.[1];
  // A resource that Crossplane manages is Synced before it is Ready.
  const isManaged = object.spec?.forProvider !== undefined || object.spec?.compositionRef !== undefined;
  return (rule ?? (isManaged ? needing('Ready') : conventionalReadiness))(object);
}

function needing(...types: string[]): Rule {
  return (object) => {
    const verdict = conventionalReadiness(object);
    const lacking = types.find((type) => !findCondition(object, type));
    return lacking && ['ready', 'unknown'].includes(verdict.state)
      ? pending(`it has no ${lacking} condition yet`)
      : verdict;
  };
}

function mayBeSilent(object: KubeObject): Readiness {
  const verdict = conventionalReadiness(object);
  return verdict.state === 'unknown' ? ready('exists') : verdict;
}

function fieldOf({ status }: KubeObject, path: string): unknown {
  return path.split('.').reduce<unknown>(childOf, status);
}

function is(object: KubeObject, path: string, wanted: string): Readiness {
  const value = fieldOf(object, path);
  if (typeof value !== 'string') return pending(`it has no ${path} yet`);
  const detail = fieldOf(object, path.replace(/[^.]+$/, 'message'));
  return (value === wanted ? ready : pending)(
    `its ${path} is ${value}${typeof detail === 'string' && detail ? `: ${detail}` : ''}`,
  );
}

function findTrue(object: KubeObject, pattern: RegExp) {
  return conditionsOf(object.status).find(({ type, status }) => status === 'True' && pattern.test(type));
}

function certificateRequest(request: KubeObject): Readiness {
  const refusal = findTrue(request, /^(Denied|InvalidRequest)$/);
  const outcome = findCondition(request, 'Ready');
  const failure = refusal ?? (outcome?.reason === 'Failed' ? outcome : undefined);
  return failure ? failed(describeCondition(failure)) : needing('Ready')(request);
}

function subscription(object: KubeObject): Readiness {
  // OLM collects old install plans, which harms nothing that is installed.
  const trouble = findTrue(object, object.status?.installedCSV ? /Failed$/ : /Failed$|Missing$|Unhealthy$/);
  if (trouble) return (trouble.type === 'InstallPlanFailed' ? failed : pending)(describeCondition(trouble));
  const approval = findTrue(object, /^InstallPlanPending$/);
  if (approval?.reason === 'RequiresApproval' && object.status?.installedCSV) {
    return readyBut('it is installed, and an upgrade waits for approval');
  }
  return approval ? pending(describeCondition(approval)) : is(object, 'state', 'AtLatestKnown');
}

/** OLM installs a failed version again, so not even Failed is final. */
function clusterServiceVersion(object: KubeObject): Readiness {
  return is(object, 'phase', 'Succeeded');
}

function machineConfigPool(pool: KubeObject): Readiness {
  if (isStale(pool)) return pending(STALE);
  const trouble = findTrue(pool, /Degraded$/);
  if (trouble) return pending(describeCondition(trouble));
  const [machines, updated] = ['machineCount', 'readyMachineCount'].map((field) =>
    Number(fieldOf(pool, field) ?? 0),
  );
  // A new configuration is rendered some seconds before the pool says that it is updating.
  const isCurrent = childOf(pool.spec?.configuration, 'name') === fieldOf(pool, 'configuration.name');
  const isDone =
    isCurrent && updated === machines && findTrue(pool, /^Updated$/) && !findTrue(pool, /^Updating$/);
  return (isDone ? ready : pending)(
    `${updated} of ${machines} machines are updated${isCurrent ? '' : ', to an older configuration'}`,
  );
}

function kataConfig(config: KubeObject): Readiness {
  const progress = findCondition(config, 'InProgress');
  const broken = fieldOf(config, 'kataNodes.failedToInstall');
  if (Array.isArray(broken) && broken.length > 0)
    return pending(`the runtime failed to install on ${broken.join(', ')}`);
  if (progress?.status !== 'False')
    return pending(progress ? describeCondition(progress) : 'its operator has not started on it');
  const [nodes = 0, done = 0] = ['nodeCount', 'readyNodeCount'].map((field) =>
    Number(fieldOf(config, `kataNodes.${field}`) ?? 0),
  );
  return (nodes > 0 && done >= nodes ? ready : pending)(
    `the runtime is installed on ${done} of ${nodes} nodes`,
  );
}

function flux(object: KubeObject): Readiness {
  if (object.spec?.suspend) return readyBut('it is suspended, so it is not waited for');
  // An OCI HelmRepository is only an address, and has no controller.
  return object.kind === 'HelmRepository' && object.spec?.type === 'oci'
    ? ready('exists')
    : needing('Ready')(object);
}

function argoApplication(application: KubeObject): Readiness {
  const error = conditionsOf(application.status).find(({ type }) => type.endsWith('Error'));
  if (error) return pending(`${error.type}: ${error.message}`);
  const sync = is(application, 'sync.status', 'Synced');
  const isAutomated = childOf(application.spec?.syncPolicy, 'automated') !== undefined;
  if (fieldOf(application, 'sync.status') === 'OutOfSync' && !isAutomated)
    return readyBut('it waits for a manual sync');
  if (fieldOf(application, 'operationState.phase') === 'Running') return pending('a sync is running');
  return sync.state === 'ready' ? is(application, 'health.status', 'Healthy') : sync;
}

function argoRollout(rollout: KubeObject): Readiness {
  if (isStale(rollout)) return pending(STALE);
  if (rollout.status?.phase === undefined) return needing('Available')(rollout);
  const verdict = is(rollout, 'phase', 'Healthy');
  if (rollout.status.phase === 'Paused') return readyBut('it is paused, so its rollout is not waited for');
  return rollout.status.phase === 'Degraded' ? failed(verdict.message) : verdict;
}
