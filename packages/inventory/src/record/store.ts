import { randomUUID } from 'node:crypto';
import {
  abandonOnAbort,
  forAuthor,
  makeSalt,
  sharedController,
  SlipwayError,
  withPrefix,
  withTimeLimit,
  type Session,
} from '#core';
import { addNames, hasStatus, KubeClient, type ClientBinding, type Connection } from '#kube';
import type { Install } from '../ownership/install.ts';
import { Entries } from './entries.ts';
import { LEASE_SECONDS, nameHolder, takeLease } from './lease.ts';
import { Lock } from './lock.ts';
import { RecordStorage, type WithClient } from './storage.ts';

/** For a run that has failed or was aborted, and should end soon. */
const PARTING_LIMIT_MS = { record: 10_000, lock: 3000 };

/** An install's record in one cluster, with the lock that lets this run change it. */
export interface LockedRecord {
  readonly install: Install;
  readonly connection: Connection;
  readonly entries: Entries;
  readonly lock: Lock;
}

/** The records of one install in the clusters of one run. Each is locked on first use, until the run ends. */
export class RecordStore {
  readonly install: Install;
  readonly locked: LockedRecord[] = [];
  readonly #session: Session;
  readonly #limitMs: number;
  /** How long a request for the record may take. Not all of them are made within a step's time. */
  readonly #patienceMs: number;
  readonly #lifetime = sharedController();
  readonly #opening = new Map<Connection, Promise<LockedRecord>>();
  readonly #byHolder = new Map<string, Promise<LockedRecord>>();
  readonly #locks = new Map<Connection, Lock>();
  /** For a record that is still to be made: the same when it is read ahead and when it is locked. */
  readonly #freshSalt = makeSalt();
  readonly #peeks = new Map<Connection, Promise<Entries>>();
  /** The clusters in which another run has the lock at this moment. */
  readonly contested = new Set<Connection>();

  constructor(session: Session, install: Install, lockTimeoutMs: number | undefined) {
    this.#session = session;
    this.install = install;
    // By default there is time to outlast the Lease of a dead run.
    this.#patienceMs = Math.max(session.settings.timeoutMs, (LEASE_SECONDS + 5) * 1000);
    this.#limitMs = lockTimeoutMs ?? this.#patienceMs;
    session.defer(() => this.#lifetime.abort());
  }

  /** `signal` ends the wait for the lock. */
  open(connection: Connection, signal = this.#session.halted): Promise<LockedRecord> {
    const known = this.#opening.get(connection);
    if (known) return known;
    const holder = nameHolder(randomUUID().slice(0, 8));
    const opening = this.#lockAndLoad(
      connection,
      holder,
      AbortSignal.any([signal, this.#session.halted]),
    ).catch((error: unknown) => {
      throw this.#explain(error);
    });
    this.#opening.set(connection, opening);
    this.#byHolder.set(holder, opening);
    // A step that was cancelled no longer listens, and a lock that it was about to get must still be given up.
    const settled = opening.catch(() => undefined);
    this.#session.defer(async () => {
      const locked = await settled;
      if (locked) await this.close(locked);
    });
    return opening;
  }

  /** The record as it is now. It takes no lock, and is for reading. */
  async peek(connection: Connection, { afresh = false } = {}): Promise<Entries> {
    const opening = this.#opening.get(connection);
    if (afresh) this.#peeks.delete(connection);
    else if (opening) return (await opening).entries;
    const peeking =
      this.#peeks.get(connection) ??
      this.#load(connection).then(
        ({ entries }) => entries,
        (error: unknown) => Promise.reject(this.#explain(error)),
      );
    this.#peeks.set(connection, peeking);
    return peeking;
  }

  /** Holds a write back for as long as the cluster's lock is in doubt. */
  guard(connection: Connection): Promise<unknown> | undefined {
    return this.#locks.get(connection)?.confirm();
  }

  async #lockAndLoad(connection: Connection, holder: string, halted: AbortSignal): Promise<LockedRecord> {
    const { install } = this;
    const { emit } = this.#session;
    const bid = (signal: AbortSignal) =>
      takeLease(this.#client(connection, { signal }), install, {
        holder,
        signal,
        limitMs: this.#limitMs,
        isTwin: (other) => this.#byHolder.has(other),
        onRival: (state, rival, message) => {
          this.contested.add(connection);
          emit({ type: 'lock', state, holder: rival, message });
        },
      });
    // A server that does not answer must not hold the run for longer than a rival could.
    const taken = await withTimeLimit(this.#limitMs + 5000, bid, halted).finally(() =>
      this.contested.delete(connection),
    );
    const twin = taken.holder === holder ? undefined : await this.#byHolder.get(taken.holder);
    const lock =
      twin?.lock ??
      new Lock(this.#client(connection, { urgent: true }), install, taken, (error) =>
        this.#session.stop(error),
      );
    this.#locks.set(connection, lock);
    if (twin) return twin;

    const load = async () => {
      const { storage, entries } = await this.#load(connection);
      await storage.sweep();
      return entries;
    };
    try {
      const entries = await abandonOnAbort(load(), halted);
      this.locked.push({ install, connection, entries, lock });
      return this.locked.at(-1) as LockedRecord;
    } catch (error) {
      await lock.release(PARTING_LIMIT_MS.lock);
      throw error;
    }
  }

  async #load(connection: Connection): Promise<{ storage: RecordStorage; entries: Entries }> {
    const beforeWrite = () => this.guard(connection);
    const withClient: WithClient = (use) =>
      withTimeLimit(
        this.#patienceMs,
        (signal) => use(this.#client(connection, { signal, beforeWrite })),
        this.#lifetime.signal,
      );
    const storage = new RecordStorage(withClient, this.install);
    const loaded = await storage.load(this.#freshSalt);
    for (const resource of loaded.entries.flatMap(({ holdings }) => holdings)) {
      this.#session.secrets.expect(resource.secretLines ?? []);
      addNames(this.#session.secrets, resource);
    }
    return { storage, entries: new Entries(storage, loaded) };
  }

  /** Writes what is left to write, and gives up the lock. The record can then be opened anew. */
  async close(locked: LockedRecord): Promise<void> {
    const { lock, connection } = locked;
    if (!this.locked.includes(locked)) return;
    this.locked.splice(this.locked.indexOf(locked), 1);
    const { halted } = this.#session;
    // An outage that the steps have waited through already is not waited through again.
    const leftOf = (ms: number) => Math.max(0, ms - connection.transport.health.outageMs);
    try {
      const limitMs = leftOf(halted.aborted ? PARTING_LIMIT_MS.record : this.#patienceMs);
      await withTimeLimit(limitMs, (signal) => saveRecord(locked, { signal }));
    } catch (error) {
      // What was written ahead is enough for the next run, so a run that has failed need not fail again.
      if (!halted.aborted) throw withPrefix('the record could not be written', error);
    } finally {
      await lock.release(leftOf(halted.aborted ? PARTING_LIMIT_MS.lock : LEASE_SECONDS * 1000));
      this.#opening.delete(connection);
    }
  }

  #client(connection: Connection, binding: Partial<ClientBinding>): KubeClient {
    const { stateNamespace: namespace } = this.install;
    return new KubeClient({
      connect: () => connection,
      namespace,
      manager: 'slipway',
      signal: this.#lifetime.signal,
      ...binding,
    });
  }

  #explain(error: unknown): unknown {
    this.#session.halted.throwIfAborted();
    if (!hasStatus(error, 403)) return error;
    return new SlipwayError(
      'FORBIDDEN',
      `the record and the lock need rights to Secrets and Leases in the namespace "${this.install.stateNamespace}". ${forAuthor(`The plan's option "stateNamespace" moves them.`)} The server said: ${error.message}`,
    );
  }
}

/** Waits for the record's writes, but no longer than a step may. They are shared, and go on without it. */
export function saveRecord(
  { entries, connection }: LockedRecord,
  { signal }: { signal: AbortSignal },
): Promise<void> {
  return abandonOnAbort(entries.flush(), signal).catch(connection.explain);
}
