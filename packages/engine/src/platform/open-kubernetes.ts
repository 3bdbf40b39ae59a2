import {
  isOutput,
  optionsOf,
  ownerOf,
  stepsBehind,
  toMilliseconds,
  type RunnerContext,
  type Failure,
  type InputSpec,
  type Installing,
  type LeftOut,
  type Node,
  type OpenPlatform,
  type ReadBack,
  type Removed,
  type Run,
  type Session,
  type StepSpec,
  type Target,
  type VendorTool,
} from '#core';
import { isCluster, type KubeconfigChoice, type StepToCome } from '#kube';
import { installOf, RecordStore, type Handler } from '#inventory';
import { RunGuard } from '../diff/guard-run.ts';
import { makeStepsToCome } from '../diff/steps-to-come.ts';
import { installHandler } from '../needed-plan/handler.ts';
import { checkNeeds } from '../prerequisite/need.ts';
import { RELEASE_HANDLER } from '../release/uninstall.ts';
import { checkCallerCluster, checkCallerSettings, reachCallerFor } from '../session/caller-settings.ts';
import { asCluster, Clusters } from '../session/clusters.ts';
import { Deliveries } from '../session/deliveries.ts';
import type { KubernetesOptions } from '../session/options.ts';
import { readBackInputs } from '../session/read-back.ts';
import { recordedInputs } from '../session/recorded-inputs.ts';
import { RunRecord } from '../session/run-record.ts';
import { Observations } from '../session/observations.ts';
import { PruneConsent } from '../session/prune-consent.ts';
import { findRotations, NO_KEYS } from '../session/rotations.ts';
import { SharedInstalls } from '../session/shared-installs.ts';
import { UnfinishedSteps } from '../session/unfinished.ts';
import type { Kubernetes } from '../session/kubernetes.ts';
import type { Bundled } from '../sources/bundled.ts';
import type { SourceStore } from '../sources/store.ts';
import type { StepContext } from '../step/context.ts';
import { unwrapHandler, type ResourceHandler } from '../step/define-handler.ts';
import type { FullContext } from '../step/full-context.ts';
import { traitsOf } from '../step/traits.ts';
import { prerequisiteHandler } from '../teardown/prerequisite-handler.ts';
import { fetchToolsAhead } from '../tools/fetch-ahead.ts';
import { ToolStore } from '../sources/tool-store.ts';
import { checkSources } from '../diff/check-sources.ts';
import { acceptAddedFields } from '../up/accept-fields.ts';
import { finishRun } from '../up/finish.ts';
import { Restarts } from '../up/restarts.ts';
import { checkVersion, noteTask, recallVersion } from '../up/version.ts';
import { sourceStoreFor, type PlatformParts } from './parts.ts';
import { extendContext } from './extend-context.ts';

/** The clusters of one run and their records, and the contexts that steps get of them. */
export class OpenKubernetes implements OpenPlatform, Kubernetes {
  readonly options: KubernetesOptions;
  readonly clusters: Clusters;
  readonly record: RunRecord;
  readonly shared: SharedInstalls;
  readonly sources: SourceStore;
  readonly handlers: Handler[];
  readonly homeOutput: unknown;
  readonly observations = new Observations();
  readonly consent: PruneConsent;
  readonly isSandboxed: boolean;
  readonly startsEmpty: boolean;
  readonly nest: Kubernetes['nest'];
  readonly #session: Session;
  readonly #tools: ToolStore;
  readonly #bundle: Bundled | undefined;
  readonly #choice: KubeconfigChoice;
  readonly #hasSandboxHome: boolean;
  #guard: RunGuard | undefined;
  #rotations = new Map<string, StepContext['rotate']>();
  #run: Installing | undefined;
  #deliveries: Deliveries | undefined;
  #restarts: Restarts | undefined;
  #nodes: readonly Node[] = [];
  #unfinished: UnfinishedSteps | undefined;
  #stepsToCome: ((id: string) => Promise<StepToCome[]>) | undefined;

  constructor(session: Session, options: KubernetesOptions, parts: PlatformParts, nest: Kubernetes['nest']) {
    const { handlers, sandbox } = parts;
    const { cluster: caller = {}, lockTimeout } = options;
    this.options = options;
    this.nest = nest;
    this.consent = new PruneConsent(options.confirmPrune);
    this.sources = sourceStoreFor(session, options, parts);
    this.#tools = new ToolStore(session, this.sources);
    this.#bundle = parts.bundle;
    this.homeOutput = optionsOf(session.plan).cluster ?? (isOutput(caller) ? caller : undefined);
    this.#session = session;
    const [home] = stepsBehind(this.homeOutput);
    this.#hasSandboxHome = home !== undefined && traitsOf(home.definition).simulated === true;
    this.isSandboxed = sandbox !== undefined;
    this.startsEmpty = sandbox !== undefined && !sandbox.lasts;
    this.#choice = isOutput(caller) || isCluster(caller) ? {} : caller;
    this.clusters = new Clusters(session, isCluster(caller) ? caller : this.#choice, sandbox?.start);
    const install = installOf(
      session.settings.instance,
      optionsOf(session.plan).stateNamespace as string | undefined,
    );
    const store = new RecordStore(
      session,
      install,
      lockTimeout === undefined ? undefined : toMilliseconds(lockTimeout),
    );
    this.record = new RunRecord(session, this.clusters, store);
    this.record.version.allowDowngrade = options.allowDowngrade === true;
    this.shared = new SharedInstalls(session, this.clusters, this.record.history);
    this.handlers = [RELEASE_HANDLER, ...handlers, prerequisiteHandler(this.shared), installHandler(session)];
  }

  check(nodes: readonly Node[]): void {
    checkNeeds(nodes, this.record.store.install);
    this.#nodes = nodes;
    this.record.learnPlan(nodes, this.homeOutput);
    this.observations.learnPlan(nodes);
    this.shared.nodes = nodes;
    this.#deliveries = new Deliveries(nodes, this.#session, (step) => this.#recordOf(step));
    const definitions = new Set([optionsOf(this.#session.plan), ...nodes.map(({ step }) => step.definition)]);
    for (const { handlers = [] } of definitions as Set<{ handlers?: ResourceHandler[] }>)
      this.handlers.push(...handlers.map(unwrapHandler));
    // What an emptied plan once installed is on the caller's cluster.
    if (nodes.length === 0) return;
    checkCallerSettings(nodes, this.#choice, this.isSandboxed);
    checkCallerCluster(nodes, this.options.cluster);
  }

  async preflight(nodes: readonly Node[], signal: AbortSignal): Promise<void> {
    this.#rotations = await findRotations(this.options.rotate, this.#nodes, this.#session);
    await reachCallerFor(nodes, this.clusters, { choice: this.#choice, sandbox: this.isSandboxed }, signal);
  }

  async checkSources(nodes: readonly Node[]): Promise<void> {
    await checkSources(nodes, this.sources, this.#session, this.options);
    await this.#bundle?.check?.(nodes, this.#session);
  }

  fetchTools(nodes: readonly Node[]): Promise<void> {
    return fetchToolsAhead(nodes, this.#session);
  }

  fetchTool(tool: VendorTool, id: string): Promise<string> {
    return this.#tools.pathOf(tool, id);
  }

  start(run: Run): Promise<void> {
    this.shared.run = run;
    return checkVersion(run);
  }

  begin(run: Installing): void {
    this.#run = run;
    const { history, version } = this.record;
    // Nothing waits for this write. If it fails, the record's next one makes up for it.
    history.listeners.push((id) => void version.noteStep(id)?.catch(() => {}));
    if (!this.#session.settings.action)
      this.#unfinished = new UnfinishedSteps(this.#nodes, run, this.#session, this.record);
    this.#restarts = new Restarts(run, (step) => this.#recordOf(step));
    this.#guard = new RunGuard(run, this.#session);
    this.#stepsToCome = makeStepsToCome(run, this.#session);
  }

  awaitDryRuns(node: Node): Promise<void> | undefined {
    return this.#guard?.before(node);
  }

  enter(node: Node, target: Target, namespace: string) {
    const enter = () =>
      this.#recordOf(node.step)
        .enter(node, target, namespace)
        ?.then((memory) => noteTask(node, memory, this.#session));
    const deliver = () =>
      (this.#run && this.#deliveries?.beforeStep(node, this.#run)?.then(enter)) ?? enter();
    return this.#restarts?.beforeStep(node.step.id)?.then(deliver) ?? deliver();
  }

  recall(node: Node, target: Target): Promise<string | undefined> {
    return this.#recordOf(node.step).recall(node, target);
  }

  async recallInputs(nodes: readonly Node[]): Promise<Readonly<Record<string, unknown>>> {
    return this.startsEmpty ? {} : recordedInputs(nodes, this.#session);
  }

  recallVersion(nodes: readonly Node[]): Promise<void> {
    return recallVersion(nodes, this.#session);
  }

  async readBackInputs(
    nodes: readonly Node[],
    wanted: readonly LeftOut[],
  ): Promise<Map<InputSpec, ReadBack>> {
    return this.startsEmpty ? new Map() : readBackInputs(nodes, wanted, this.#session);
  }

  finish(run: Run): Promise<void> {
    return finishRun(run, this.#restarts);
  }

  async conclude(removed: readonly Removed[], failure: Failure | undefined): Promise<void> {
    this.#unfinished?.conclude(failure);
    if (failure?.code !== 'LOCK_LOST') this.record.version.conclude(this.#run?.results, removed.length > 0);
    // A cluster that does not answer now must not change how the run has ended.
    if (this.#run && !this.#session.isAborted)
      await acceptAddedFields(this.#run, this.record).catch(() => {});
    if (this.#run) this.#deliveries?.noteDelivered(this.#run);
    // The refusal says more than a failure to note this.
    if (/^(DOWNGRADE|NEEDS_PURGE|CONFLICT)$/.test(failure?.code ?? ''))
      await this.shared.callOffUpgrades().catch(() => {});
    return this.record.history.conclude(removed, failure);
  }

  announce(cluster: unknown): void {
    this.clusters.announce(asCluster(cluster));
  }

  extend(
    base: RunnerContext,
    target: Target,
    step: Pick<StepSpec, 'definition' | 'scopes' | 'common'>,
    secrets: readonly unknown[],
  ): FullContext {
    const surroundings = {
      session: this.#session,
      record: this.#recordOf(step),
      isSandboxed: this.isSandboxed || (this.#hasSandboxHome && step.definition.cluster === 'none'),
      caller: this.#choice,
      rotate: this.#rotations.get(base.id) ?? NO_KEYS,
      bundle: this.#bundle,
      restarts: this.#restarts,
      fit: this.#guard?.fit,
      nodes: this.#nodes,
      stepsToCome: this.#stepsToCome,
    };
    const context = extendContext(base, { target, step, secrets }, surroundings);
    return this.observations.follow(context);
  }

  #recordOf(step: Pick<StepSpec, 'scopes'>): RunRecord {
    const owner = ownerOf(step);
    return owner === undefined ? this.record : this.shared.recordOf(owner);
  }
}
