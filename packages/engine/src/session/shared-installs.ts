import { abandonOnAbort, type Node, type Run, type Session } from '#core';
import type { Connection, ObjectRef } from '#kube';
import { installOf, RecordStore, type Entries, type LockedRecord, type RecordedResource } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import type { Clusters } from './clusters.ts';
import type { HistoryWriter } from './history-writer.ts';
import { RunRecord } from './run-record.ts';
import { readUsage, writeUsage, type Usage } from './usage.ts';

/** Stands for a prerequisite in the record of a plan that needs it. No server serves it. */
export const PREREQUISITE_KIND = { apiVersion: 'shared.slipway/v1', kind: 'Prerequisite' };

/** Whether a resource stands for a prerequisite of either form. */
export function isPrerequisite({ apiVersion }: Pick<ObjectRef, 'apiVersion'>): boolean {
  return apiVersion === PREREQUISITE_KIND.apiVersion;
}

export function prerequisiteRef(name: string): ObjectRef {
  return { ...PREREQUISITE_KIND, name };
}

/** Of a prerequisite that was found: the objects of other installs by which it was. */
export function providersIn(resource: RecordedResource | undefined): readonly ObjectRef[] {
  return (resource?.data as { providers?: ObjectRef[] } | undefined)?.providers ?? [];
}

/** No plan's instance has a slash. */
export function sharedInstance(name: string): string {
  return `prerequisite/${name}`;
}

/**
 * Prerequisites, each an install of its own. Their records and locks are always in the default namespace, so
 * that plans find each other wherever their own records live.
 */
export class SharedInstalls {
  readonly session: Session;
  /** The whole plan. */
  nodes: readonly Node[] = [];
  /** The `up` under way, in which a prerequisite is pruned. */
  run: Run | undefined;
  readonly #clusters: Clusters;
  readonly #history: HistoryWriter;
  readonly #records = new Map<string, RunRecord>();
  /** Settles when the step of this run that has the lock gives it up. */
  readonly #turns = new Map<string, Promise<void>>();
  /** The prerequisites that worked when this run began to upgrade them. */
  readonly upgrading = new Set<LockedRecord>();
  /** Those that this run may prune, since no other user would miss anything. */
  readonly following = new Set<LockedRecord>();
  readonly #endTurn = new Map<LockedRecord, () => void>();

  constructor(session: Session, clusters: Clusters, history: HistoryWriter) {
    this.#history = history;
    this.session = session;
    this.#clusters = clusters;
  }

  recordOf(instance: string): RunRecord {
    const known = this.#records.get(instance);
    if (known) return known;
    // The step that waits for this lock has a deadline of its own.
    const store = new RecordStore(this.session, installOf(instance), 24 * 3_600_000);
    this.#records.set(
      instance,
      new RunRecord(this.session, this.#clusters, store, { owner: instance, history: this.#history }),
    );
    return this.recordOf(instance);
  }

  usage(entries: Entries): Usage {
    return readUsage(entries, this.session);
  }

  async note({ entries }: LockedRecord, usage: Usage | undefined): Promise<void> {
    writeUsage(entries, usage, this.session);
    await entries.flush();
  }

  async peek(name: string, connection: Connection): Promise<Usage> {
    return this.usage(await this.recordOf(sharedInstance(name)).store.peek(connection, { afresh: true }));
  }

  async lock(name: string, connection: Connection, signal: AbortSignal): Promise<LockedRecord> {
    const key = `${name} ${connection.cluster.server}`;
    const earlier = this.#turns.get(key);
    let endTurn = () => {};
    const turn = new Promise<void>((resolve) => (endTurn = resolve));
    this.#turns.set(
      key,
      Promise.all([earlier, turn]).then(() => {}),
    );
    try {
      await abandonOnAbort(earlier, signal);
      const locked = await this.recordOf(sharedInstance(name)).store.open(connection, signal);
      this.#endTurn.set(locked, endTurn);
      return locked;
    } catch (error) {
      endTurn();
      throw error;
    }
  }

  /** The record whose lock this run has, if it has. */
  lockedRecord(name: string, connection: Connection): LockedRecord | undefined {
    return this.recordOf(sharedInstance(name)).store.locked.find(
      (locked) => locked.connection === connection,
    );
  }

  /** An upgrade that was refused before any change is nothing for the next plan to continue. */
  async callOffUpgrades(): Promise<void> {
    for (const locked of this.upgrading) {
      const { store, ranIn } = this.recordOf(locked.install.instance);
      if (store.locked.includes(locked) && ![...ranIn.keys()].some((id) => this.#history.hasChangesBy(id)))
        await this.note(locked, { ...this.usage(locked.entries), state: 'installed' });
    }
  }

  async unlock(locked: LockedRecord): Promise<void> {
    await this.recordOf(locked.install.instance).store.close(locked).finally(this.#endTurn.get(locked));
  }
}

export function sharedInstallsOf(context: FullContext): SharedInstalls {
  return (context as FullContext & { readonly shared: SharedInstalls }).shared;
}
