import { messageOf } from '#core';
import {
  actionOf,
  applyError,
  applyResolving,
  asSent,
  describeObject,
  hasStatus,
  keysOf,
  notYet,
  refOf,
  takeOverFields,
  warnOfEdits,
  withMetadata,
  type Action,
  type ConflictResolver,
  type FullApplyRules,
  type KubeObject,
  type ObjectRef,
  type SourcedObject,
  type Update,
} from '#kube';
import {
  describeReason,
  isOwn,
  isOwner,
  saveRecord,
  withOwner,
  type LockedRecord,
  type RecordedResource,
} from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { isAsApplied, stampOf } from './applied-stamp.ts';
import { decideApply, hasRunAndExpired, type RecordedDecision } from './decide-apply.ts';
import { conflictResolverFor } from './field-memory.ts';
import { noteReaders } from './outdated-pods.ts';
import { isImmutable, makeWayFor } from './recreate.ts';

export interface Applied {
  /** As the plan wants it, with the namespace that it landed in. */
  readonly desired: KubeObject;
  /** As the server returned it. A Job that has run, and that its time to live has removed, has none. */
  readonly live: KubeObject | undefined;
  readonly action: Action;
}

/** An object, and what is in its place. One that the record does not know may be presumed to be missing. */
export interface Sighted {
  readonly desired: KubeObject;
  readonly before: KubeObject | undefined;
  readonly file: string | undefined;
}

/** Carries out `planApply` for one step's objects, one at a time, and keeps the record true to each. */
export class Applier {
  readonly #context: FullContext;
  readonly #locked: LockedRecord;
  readonly #rules: FullApplyRules;
  readonly #objects: readonly KubeObject[];
  readonly #resolveConflicts: ConflictResolver;

  constructor(
    context: FullContext,
    locked: LockedRecord,
    rules: FullApplyRules,
    objects: readonly KubeObject[],
  ) {
    this.#objects = objects;
    this.#context = context;
    this.#locked = locked;
    this.#rules = rules;
    this.#resolveConflicts = conflictResolverFor(context);
  }

  /** Notes in the record what is about to be made. That must be flushed before `put`. */
  async sight(
    { object, file }: SourcedObject,
    read: (ref: ObjectRef) => Promise<KubeObject | undefined>,
    isTaken: (ref: ObjectRef) => boolean,
  ): Promise<Sighted> {
    const { kube, namespace, id } = this.#context;
    const { entries } = this.#locked;
    const desired = asSent(object, (await kube.discover(object)).namespaced, namespace);
    const known = entries.find(refOf(desired));
    const before = known || isTaken(refOf(desired)) ? await read(refOf(desired)) : undefined;
    const isAsRecorded = known && (before ?? hasRunAndExpired(desired, known));
    const secretLines = this.#context.masking.fingerprint(desired);
    entries.add(id, { ...(isAsRecorded ? known : { ...refOf(desired), origin: 'made' }), file, secretLines });
    return { desired, before, file };
  }

  /** Throws what `put` would be refused with, and changes no object. */
  async vet(sighted: Sighted): Promise<void> {
    await this.#decide(sighted);
  }

  async put(sighted: Sighted): Promise<Applied> {
    const context = this.#context;
    const { install, entries } = this.#locked;
    const { desired, before, file } = sighted;
    const known = entries.find(refOf(desired));
    const decision = await this.#decide(sighted);
    if (decision.action === 'leave') {
      if (before) entries.add(context.id, { ...decision.resource, file });
      return { desired, live: before, action: 'unchanged' };
    }
    if (decision.action === 'wait') throw notYet('an older one is still terminating', 'NOT_READY');
    const resource = { ...decision.resource, file, applied: before && known?.applied };
    if (!before) return this.#create(sighted, decision.body, resource);

    entries.add(context.id, resource);
    if (resource.origin === 'made' && known?.origin !== 'made' && !isOwn(known, before, install))
      await saveRecord(this.#locked, context);
    await noteReaders([[before, decision.body]], context);
    if (decision.action !== 'update') return this.#recreate(sighted, before, resource);
    try {
      const isSame = isAsApplied(decision, before, known, install.manager);
      const applied = await this.#update(desired, before, decision, isSame);
      if (!isSame)
        entries.add(context.id, {
          ...resource,
          applied: stampOf(decision.body, applied.live, install.manager),
        });
      return applied;
    } catch (error) {
      if (hasStatus(error, 409) || /metadata\.uid: Invalid/.test(messageOf(error)))
        throw notYet('someone else is changing it', 'NOT_READY');
      if (!isImmutable(error)) throw error;
      if (this.#rules.recreate) return this.#recreate(sighted, before, resource);
      throw Object.assign(error as Error, { message: `${messageOf(error)}. ${RECREATE_HINT}` });
    }
  }

  async #decide({ desired, before, file }: Sighted) {
    const { entries } = this.#locked;
    const subject = { desired, live: before, known: entries.find(refOf(desired)), beside: this.#objects };
    const decision = await decideApply(subject, this.#rules, this.#context);
    if (decision.action !== 'refuse') return decision;
    // The record has presumed that it would be made.
    if (decision.resource.origin === 'found') entries.add(this.#context.id, { ...decision.resource, file });
    throw applyError(decision.refusal);
  }

  async #create(sighted: Sighted, body: KubeObject, resource: RecordedResource): Promise<Applied> {
    const { kube, id } = this.#context;
    const { install, entries } = this.#locked;
    try {
      // No object has this resourceVersion, so the server creates one or refuses. Nobody else's gets our annotation.
      const live = await kube.apply(withMetadata(body, { resourceVersion: '1' }));
      entries.add(id, { ...resource, uid: live.metadata.uid, applied: stampOf(body, live, install.manager) });
      return { desired: sighted.desired, live, action: 'created' };
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      const before = await kube.get(refOf(body));
      if (!before) throw notYet(messageOf(error), 'NOT_READY');
      const applied = await this.put({ ...sighted, before });
      return error.wasRepeated && isOwner(install, before) ? { ...applied, action: 'created' } : applied;
    }
  }

  async #update(
    desired: KubeObject,
    before: KubeObject,
    update: Update & RecordedDecision,
    isSame: boolean,
  ): Promise<Applied & { live: KubeObject }> {
    const { kube, warn, kept, removed } = this.#context;
    const { manager } = this.#locked.install;
    const { body, force, resource } = update;
    if (update.takesOver && !isSame) await takeOverFields(kube, before, body, manager);
    const live = isSame
      ? before
      : await applyResolving(kube, body, { force, manager }, this.#resolveConflicts);

    const edits = resource.origin === 'made' && warnOfEdits(live, this.#rules);
    if (edits) warn(`${describeObject(live)}: ${edits}`);
    for (const key of update.unnamedKeys) {
      if (!keysOf(live).includes(key)) removed(describeKey(key, live));
      else if (!this.#context.purge) kept(describeKey(key, live), describeReason({ code: 'data' }));
    }
    return { desired, live, action: actionOf(before, live, manager) };
  }

  async #recreate(sighted: Sighted, before: KubeObject, resource: RecordedResource): Promise<Applied> {
    const { kube, record } = this.#context;
    const { desired, file } = sighted;
    // What is being adopted is deleted only once it carries our annotation, like anything else.
    if (resource.origin === 'made' && !isOwner(record.install, before)) {
      const { uid, annotations } = withOwner(record.install, before).metadata;
      await kube.patch(refOf(before), { metadata: { uid, annotations } });
    }
    await makeWayFor(desired, resource, this.#context);
    await record.add([{ ...refOf(desired), origin: 'made', file }]);
    return this.put({ ...sighted, before: undefined });
  }
}

export const RECREATE_HINT = 'Set "recreate: true" to delete it and make it again.';

function describeKey(key: string, secret: KubeObject): string {
  return `the key "${key}" of ${describeObject(secret)}`;
}
