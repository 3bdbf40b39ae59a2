import { isDeepStrictEqual } from 'node:util';
import { keyOf, type ObjectRef } from '#kube';
import type { RecordedResource } from '../ownership/resource.ts';
import { withKeyedDigests, type Entry } from './entry.ts';
import type { LoadedRecord, RecordStorage } from './storage.ts';

interface Slot {
  entry: Entry;
  readonly keys: Set<string>;
  /** What the step has recorded in this run. The rest it has dropped. */
  readonly renewed: Set<string>;
  isDirty: boolean;
  saving: Promise<void>;
}

/** One install's record in one cluster, in memory. An object has one resource, however many steps have it. */
export class Entries {
  /** The key of its digests. It is one for the whole install, so that a workload can move to another step without a restart. */
  readonly salt: string;
  readonly #store: RecordStorage;
  readonly #slots = new Map<string, Slot>();
  readonly #resources = new Map<string, { resource: RecordedResource; slots: Set<Slot> }>();
  readonly #unsaved = new Set<Slot>();

  constructor(store: RecordStorage, { entries, salt, migrated }: LoadedRecord) {
    this.salt = salt;
    this.#store = store;
    for (const { holdings: resources, ...entry } of entries) {
      const slot = this.#addSlot(entry);
      for (const resource of resources) this.#link(slot, resource);
      if (migrated.has(entry.step)) this.#touch(slot);
    }
  }

  /** The steps of which there is something to say. */
  get all(): Entry[] {
    return [...this.#slots.values()].filter((slot) => !isBlank(slot)).map((slot) => slot.entry);
  }

  get(step: string): Entry | undefined {
    const slot = this.#slots.get(step);
    return slot && !isBlank(slot) ? slot.entry : undefined;
  }

  resourcesOf(step: string): RecordedResource[] {
    return [...(this.#slots.get(step)?.keys ?? [])].flatMap(
      (key) => this.#resources.get(key)?.resource ?? [],
    );
  }

  find(ref: ObjectRef): RecordedResource | undefined {
    return this.#resources.get(keyOf(ref))?.resource;
  }

  stepsWith(ref: ObjectRef): string[] {
    return [...(this.#resources.get(keyOf(ref))?.slots ?? [])].map((slot) => slot.entry.step);
  }

  /** The steps that have recorded it in this run. */
  renewersOf(ref: ObjectRef): string[] {
    return this.stepsWith(ref).filter((step) => this.#slots.get(step)?.renewed.has(keyOf(ref)));
  }

  /** Starts the step's entry, or changes what is given of it. */
  describe(entry: Pick<Entry, 'step'> & Partial<Entry>): void {
    const slot =
      this.#slots.get(entry.step) ?? this.#addSlot({ kind: '', namespace: '', after: [], step: entry.step });
    const next = asStored({ ...slot.entry, ...entry });
    if (isDeepStrictEqual(next, slot.entry)) return;
    slot.entry = next;
    this.#touch(slot);
  }

  add(step: string, given: RecordedResource, { renew = true } = {}): void {
    const slot = this.#slots.get(step);
    if (!slot) throw new Error(`The step "${step}" has no entry.`);
    const key = keyOf(given);
    const known = this.#resources.get(key);
    const keyed = withKeyedDigests(given, this.salt);
    const lines = new Set([...(known?.resource.secretLines ?? []), ...(keyed.secretLines ?? [])]);
    // What showed it may be gone, so no step can say it again.
    const belongsWith = given.belongsWith ?? known?.resource.belongsWith;
    const secretLines = lines.size > 0 ? [...lines] : undefined;
    const resource = asStored({ ...keyed, belongsWith, secretLines });
    if (!isDeepStrictEqual(known?.resource, resource))
      for (const other of known?.slots ?? []) this.#touch(other);
    if (!slot.keys.has(key)) this.#touch(slot);
    this.#link(slot, resource);
    if (renew) slot.renewed.add(key);
    else slot.renewed.delete(key);
  }

  renewAll(step: string): void {
    const slot = this.#slots.get(step);
    for (const key of slot?.keys ?? []) slot?.renewed.add(key);
  }

  forget(step: string, ref: ObjectRef): void {
    const [slot, key] = [this.#slots.get(step), keyOf(ref)];
    if (!slot?.keys.delete(key)) return;
    slot.renewed.delete(key);
    const slots = this.#resources.get(key)?.slots;
    slots?.delete(slot);
    if (slots?.size === 0) this.#resources.delete(key);
    this.#touch(slot);
  }

  /** Resolves once all that has been noted so far is in the cluster. Calls that overlap share a write. */
  async flush(): Promise<void> {
    await Promise.all([...this.#unsaved].map((slot) => this.#save(slot)));
  }

  #save(slot: Slot): Promise<void> {
    const write = async () => {
      if (!slot.isDirty) return;
      slot.isDirty = false;
      const { step } = slot.entry;
      try {
        if (isBlank(slot)) await this.#store.erase(step);
        else await this.#store.save({ ...slot.entry, salt: this.salt, holdings: this.resourcesOf(step) });
      } catch (error) {
        slot.isDirty = true;
        throw error;
      }
      if (!slot.isDirty) this.#unsaved.delete(slot);
    };
    return (slot.saving = slot.saving.then(write, write));
  }

  #addSlot(entry: Entry): Slot {
    const slot: Slot = {
      entry,
      keys: new Set(),
      renewed: new Set(),
      isDirty: false,
      saving: Promise.resolve(),
    };
    this.#slots.set(entry.step, slot);
    return slot;
  }

  #link(slot: Slot, resource: RecordedResource): void {
    const key = keyOf(resource);
    this.#resources.set(key, {
      resource,
      slots: (this.#resources.get(key)?.slots ?? new Set<Slot>()).add(slot),
    });
    slot.keys.add(key);
  }

  #touch(slot: Slot): void {
    slot.isDirty = true;
    this.#unsaved.add(slot);
  }
}

function isBlank({ keys, entry }: Slot): boolean {
  return keys.size === 0 && entry.memo === undefined && entry.server === undefined;
}

/** Without its undefined fields, so that it equals what was read back. */
function asStored<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}
