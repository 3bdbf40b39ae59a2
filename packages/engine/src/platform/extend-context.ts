import {
  holdsSecret,
  optionsOf,
  runsOnNoCluster,
  type Node,
  type Session,
  SlipwayError,
  type RunnerContext,
  type StepSpec,
  type Target,
} from '#core';
import type { Connection } from '#kube';
import {
  hasReadiness,
  isCluster,
  lookForGoal,
  Masking,
  readiness,
  ruleIn,
  toRules,
  untilAccepted,
  waitForGoal,
  type Cluster,
  type ReadinessRules,
  type StepToCome,
} from '#kube';
import { objectsFor } from '../objects/context-objects.ts';
import { commitPullSecrets } from '../objects/pull-secrets.ts';
import { writing } from '../restart/readers.ts';
import { asCluster } from '../session/clusters.ts';
import type { RunRecord } from '../session/run-record.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import type { Bundled } from '../sources/bundled.ts';
import type { Environment, StepContext } from '../step/context.ts';
import { diagnosesOf } from '../step/diagnoses.ts';
import { fullContext, type FullContext, type RunRestarts } from '../step/full-context.ts';
import { childEnvironment } from './child-environment.ts';
import { memoryRequests } from '../diff/memory-requests.ts';
import type { RunFit } from '../diff/run-fit.ts';
import { clientFor } from './step-client.ts';

/** What a step's context is made of, beside the run's clusters and options. */
interface Surroundings extends Pick<StepContext, 'caller' | 'rotate'> {
  readonly session: Session;
  readonly record: RunRecord;
  readonly isSandboxed: boolean;
  readonly bundle: Bundled | undefined;
  readonly restarts: RunRestarts | undefined;
  readonly fit: RunFit | undefined;
  readonly nodes: readonly Node[];
  readonly stepsToCome: ((id: string) => Promise<StepToCome[]>) | undefined;
}

/** Adds the cluster, the record and the sources to what the runner gives a step. */
export function extendContext(
  base: RunnerContext,
  {
    target,
    step,
    secrets,
  }: {
    target: Target;
    step: Pick<StepSpec, 'definition' | 'scopes' | 'common'>;
    secrets: readonly unknown[];
  },
  surroundings: Surroundings,
): FullContext {
  const { session, record, isSandboxed, caller, rotate, bundle, restarts, fit, stepsToCome } = surroundings;
  const { clusters, options, shared, sources } = kubernetesOf(session);
  const { version } = kubernetesOf(session).record;
  const context = fullContext(base);
  const { definition } = step;
  const cluster = target?.value === undefined ? undefined : asCluster(target.value);
  const hasCluster = target === undefined || cluster !== undefined;
  const rules = optionsOf(session.plan).readiness as ReadinessRules | undefined;
  // A declarative step reads its own Secrets to apply them, and says itself whether its result is made from those.
  const marksSensitive = !('desire' in definition && definition.publicResult);
  const client = { manager: record.store.install.manager, marksSensitive };

  let connection: Connection | undefined;
  const connect = async () => {
    if (!hasCluster) throw new SlipwayError('NO_CLUSTER', 'there is no cluster to ask in this preview.');
    return (connection ??= await clusters.connect(target));
  };
  const kube = clientFor(context, client, connect, () => connection && record.store.guard(connection));
  let environment: Promise<Environment> | undefined;
  const pinned = () => (environment ??= childEnvironment(context, kube));
  const { exec } = context;
  // A function that is written straight into a property keeps its context alive longer: 100,000 steps take half as much memory again.
  const execPinned: typeof exec = async (tool, args, given) =>
    exec(tool, args, { ...given, env: { ...(await pinned()), ...given?.env } });
  if (!runsOnNoCluster(definition)) context.exec = execPinned;
  const masking = new Masking(session.secrets, secrets);
  return Object.assign(context, { shared }, {
    kube,
    hasCluster,
    cluster: isSandboxed
      ? undefined
      : (cluster ?? (!target && isCluster(options.cluster) ? options.cluster : undefined)),
    masking,
    ownRules: toRules(diagnosesOf(step, session.plan), context.warn),
    record: record.forStep(context, target),
    objects: objectsFor(context),
    fetch: async (source) => (await sources.fetch(source, context)).bytes,
    fetchApart: async (source) => (await sources.fetch(source, context, { apart: true })).bytes,
    validates: options.validate !== false,
    relocation: async () => bundle?.relocation?.(context, session),
    occasion: version.occasionOf(context.id),
    hasHadOccasion: version.hasHadOccasion(context.id),
    supply: (objects) => commitPullSecrets(objects, context),
    stepsToCome: async () => stepsToCome?.(context.id) ?? [],
    checkFit: async (changesOf) => fit?.beforeStep(changesOf, context),
    isPlanned: (id) => record.isPlanned(id),
    waitFor: (goal) => context.wait((waiting) => waitForGoal(goal, waiting)),
    lookFor: (goal) => lookForGoal(goal, context),
    untilAccepted: (action) => untilAccepted(context, action),
    isSecret: (value) => holdsSecret(value, secrets),
    disclose: (text) => masking.disclose(text),
    childEnvironment: pinned,
    kubeConfig: async () => (await connect()).kubeConfig(context.namespace),
    sandbox:
      isSandboxed ||
      (cluster ?? (isCluster(options.cluster) ? options.cluster : undefined))?.sandbox === true,
    upgrade: options.upgrade ?? false,
    adopt: options.adopt ?? false,
    allowDowngrade: options.allowDowngrade ?? false,
    prune: options.prune ?? false,
    purge: options.purge ?? false,
    rotate,
    caller,
    restarts,
    deleting: (live, remove) => (restarts ? writing(live, undefined, remove, context) : remove()),
    connect: (other: Cluster) => clientFor(context, client, () => clusters.open(other)),
    memoryRequests: () => memoryRequests(context.id, surroundings.nodes, session),
    readiness: (object) => readiness(object, rules),
    hasOwnRule: (kind) => ruleIn(rules ?? {}, kind) !== undefined,
    hasReadiness: (kind) => hasReadiness(kind, rules),
  } satisfies Omit<FullContext, keyof RunnerContext>);
}
