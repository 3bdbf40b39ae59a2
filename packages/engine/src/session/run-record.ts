import { setTimeout as sleep } from 'node:timers/promises';
import {
  abandonOnAbort,
  isSlipwayError,
  ownerOf,
  type Node,
  type Session,
  type StepMemory,
  type Target,
} from '#core';
import { keyOf } from '#kube';
import {
  formerNamespacesOf,
  listCluster,
  removeObjects,
  type RunState,
  type LockedRecord,
  type FullStepRecord,
  type RecordStore,
} from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { nearestThatCount } from './ancestors.ts';
import { carrying } from './carrying.ts';
import type { Clusters } from './clusters.ts';
import { earlierSteps } from './earlier-steps.ts';
import { HistoryWriter } from './history-writer.ts';
import { RunVersion } from './run-version.ts';
import { hasCluster, keepsRecord } from './step-cluster.ts';
import { memoryOf } from './step-memory.ts';
import { writeAhead } from './write-ahead.ts';

/** How long the lock of one cluster waits for that of the first, which may be slow to start or dead. */
const FIRST_LOCK_PATIENCE_MS = 2000;

/** Gives each step of a run its place in the record. */
export class RunRecord {
  readonly store: RecordStore;
  readonly history: HistoryWriter;
  readonly version: RunVersion;
  /** The record in which each step has run. */
  readonly ranIn = new Map<string, LockedRecord>();
  readonly #session: Session;
  readonly #clusters: Clusters;
  readonly #entered = new Map<string, { node: Node; namespace: string }>();
  readonly #states = new Map<string, RunState>();
  /** The clusters that keep a record, as the plan names them, in the order of the graph. */
  #recorded: readonly unknown[] = [];
  #hasTriedFirst = false;
  #homeOutput: unknown;
  #nodes: readonly Node[] = [];
  #recordingInputs: Promise<LockedRecord> | undefined;
  /** The record of the plan's own cluster, which also keeps its outputs. */
  home: LockedRecord | undefined;
  /** The instance, where these are the records of a prerequisite and not of the plan. */
  readonly #owner: string | undefined;

  constructor(
    session: Session,
    clusters: Clusters,
    store: RecordStore,
    shared?: { owner: string; history: HistoryWriter },
  ) {
    this.#owner = shared?.owner;
    this.history = shared?.history ?? new HistoryWriter(session, () => this.home ?? store.locked[0]);
    this.version = new RunVersion(session);
    this.#session = session;
    this.#clusters = clusters;
    this.store = store;
  }

  /** Whether any step keeps a record in the plan's own cluster. */
  get hasHome(): boolean {
    return this.#recorded.includes(this.#homeOutput);
  }

  /** The clusters that keep a record, as the plan names them. */
  get clusters(): readonly unknown[] {
    return this.#recorded;
  }

  /** The cluster whose record keeps the inputs and the version: the plan's own, or else the first that has one. */
  get inputsCluster(): { readonly output: unknown } | undefined {
    if (this.#recorded.length === 0) return undefined;
    return { output: this.hasHome ? this.#homeOutput : this.#recorded[0] };
  }

  /** The record to which this run has written its inputs, if it has. */
  get inputsRecord(): Promise<LockedRecord> | undefined {
    return this.#recordingInputs;
  }

  learnPlan(nodes: readonly Node[], homeOutput: unknown): void {
    this.#nodes = nodes;
    this.version.learnPlan(nodes);
    this.#homeOutput = homeOutput;
    this.#recorded = [...new Set(nodes.filter(keepsRecord).map((node) => node.cluster))];
  }

  enter(node: Node, target: Target, namespace: string): Promise<StepMemory | undefined> | undefined {
    const { definition, common, id } = node.step;
    this.#entered.set(id, { node, namespace });
    const mayWrite = !definition.passive || common.once === true;
    if (!mayWrite || !hasCluster(node)) return undefined;
    // The step that claims a prerequisite has taken its lock.
    if (this.#owner !== undefined) return this.#memoryOf(node, target);
    if (!this.#recorded.includes(node.cluster)) return undefined;
    return this.#lockInTurn(node, target).then(
      () => this.#memoryOf(node, target),
      (error: unknown) => {
        // A plan of tasks alone needs no cluster. Without one, "down" goes by the plan.
        if (isSlipwayError(error) && error.code === 'NO_CLUSTER' && !target) return undefined;
        throw error;
      },
    );
  }

  async recall(node: Node, target: Target): Promise<string | undefined> {
    if (!hasCluster(node)) return undefined;
    const entry = (await this.store.peek(await this.#clusters.connect(target))).get(node.step.id);
    return entry?.memo;
  }

  /** Before any change, so that a run which takes up an install that was cut off has the same inputs. */
  recordInputs(locked: LockedRecord): Promise<LockedRecord> {
    return (this.#recordingInputs ??= writeAhead(locked, this.version, this.#session));
  }

  /** Whether the plan has a step of this id. */
  isPlanned(id: string): boolean {
    return this.#nodes.some(({ step }) => step.id === id);
  }

  runStateOf(step: string): RunState {
    const state = this.#states.get(step) ?? { emptyFiles: [], fields: new Set(), applied: new Map() };
    this.#states.set(step, state);
    return state;
  }

  /** Once a skipped step has left the record, those that came after it follow what it came after. */
  closeGaps(): void {
    for (const [id, { node }] of this.#entered) {
      const entries = this.ranIn.get(id)?.entries;
      if (entries?.get(id)) entries.describe({ step: id, after: this.#afterOf(node) });
    }
  }

  forStep(context: FullContext, target: Target): FullStepRecord {
    const { id } = context;
    const open = () => abandonOnAbort(this.#open(id, target), context.signal);
    const peek = async () =>
      abandonOnAbort(this.store.peek(await this.#clusters.connect(target)), context.signal);
    const add: FullStepRecord['add'] = async (resources, { dropped = false } = {}) => {
      const { entries } = await open();
      for (const resource of resources) entries.add(id, resource, { renew: !dropped });
      await abandonOnAbort(entries.flush(), context.signal);
    };
    return {
      install: this.store.install,
      open,
      peek,
      runState: () => this.runStateOf(id),
      followsChanges: () => this.history.hasChanges && this.#entered.get(id)?.node.needs.length !== 0,
      find: async (ref) => (await peek()).find(ref),
      whileLocked: async () => abandonOnAbort((await open()).lock.confirm(), context.signal),
      add,
      changed: (action, object) => this.history.note(id, action, object),
      ...carrying(id, { open, peek }, this.#session, context.signal),
      earlier: async () => earlierSteps(id, await peek(), this.#nodes, this.#session),
      async remove(refs) {
        const [{ entries }, keys] = [await open(), new Set(refs.map(keyOf))];
        const named = () => entries.resourcesOf(id).filter((resource) => keys.has(keyOf(resource)));
        await removeObjects(context, () => named().map((resource) => ({ step: id, resource })));
      },
    };
  }

  /** Two runs that each took one cluster's lock would wait for each other, so both start with the same one. */
  async #lockInTurn(node: Node, target: Target): Promise<void> {
    const isFirst = node.cluster === this.#recorded[0];
    const patienceEndsAt = performance.now() + FIRST_LOCK_PATIENCE_MS;
    const mustWait = () =>
      !isFirst &&
      !this.#hasTriedFirst &&
      (performance.now() < patienceEndsAt || this.store.contested.size > 0);
    while (mustWait()) await sleep(50, undefined, { signal: this.#session.halted });
    try {
      const locked = await this.store.open(await this.#clusters.connect(target));
      if (node.cluster === this.inputsCluster?.output) await this.recordInputs(locked);
    } finally {
      this.#hasTriedFirst ||= isFirst;
    }
  }

  async #memoryOf(node: Node, target: Target): Promise<StepMemory> {
    const { entries } = await this.#open(node.step.id, target);
    return memoryOf(node, entries, this.history, this.#session);
  }

  async #open(id: string, target: Target): Promise<LockedRecord> {
    const locked = await this.store.open(await this.#clusters.connect(target));
    const entered = this.#entered.get(id);
    if (!entered) locked.entries.describe({ step: id });
    if (!entered || this.ranIn.has(id)) return locked;
    const { node, namespace } = entered;

    this.ranIn.set(id, locked);
    // A result from before a "down" no longer stands, unless the undo has kept what the step made.
    const stale = locked.entries.get(id)?.removed && {
      ...(!locked.entries.get(id)?.resultStands && { memo: undefined, undo: undefined }),
      removed: undefined,
      resultStands: undefined,
      undone: undefined,
    };
    const { kind } = node.step.definition;
    locked.entries.describe({
      step: id,
      kind,
      namespace,
      formerNamespaces: formerNamespacesOf(locked.entries.get(id), namespace),
      after: this.#afterOf(node),
      ...stale,
    });
    if (this.#owner === undefined) await this.#link(node, locked);
    return locked;
  }

  #afterOf({ needs }: Node): string[] {
    const counts = ({ step }: Node) =>
      (step.definition.destroy !== undefined &&
        step.definition.cluster !== 'provides' &&
        ownerOf(step) === this.#owner) ||
      this.store.locked.some(({ entries }) => entries.get(step.id));
    return nearestThatCount(needs, counts);
  }

  /** The plan's own cluster lists the others, so that one which the plan stops naming is not forgotten. */
  async #link(node: Node, locked: LockedRecord): Promise<void> {
    if (!this.home && node.cluster === this.#homeOutput) this.home = locked;
    const { home } = this;
    if (!home) return;
    for (const other of locked === home ? this.store.locked.filter((one) => one !== home) : [locked])
      listCluster(home.entries, await this.#clusters.identityOf(other.connection));
  }
}
