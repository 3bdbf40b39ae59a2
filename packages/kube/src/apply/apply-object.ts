import { messageOf } from '#core';
import { hasStatus, notYet } from '../client/api-error.ts';
import { isExpiringJob, refOf, type KubeObject } from '../objects/object.ts';
import type { Holding } from '../record/entry.ts';
import { digest, isMarked, otherOwners, withMark } from '../record/install.ts';
import type { Book } from '../record/ledgers.ts';
import { holdingFor, isOwn } from '../record/ownership.ts';
import { saveRecord } from '../record/save.ts';
import type { StepContext } from '../sdk/context.ts';
import { actionOf, type Action } from './change.ts';
import { applyResolving, makeConflictResolver, type ConflictResolver } from './conflicts.ts';
import { ignoredLocations, keepLiveValues } from './ignore-fields.ts';
import type { ApplyPolicy } from './policy.ts';
import { isFailedJob, isImmutable, makeWayFor } from './recreate.ts';
import { takeOverFields } from './take-over.ts';

export interface Applied {
  /** As the plan wants it, with the namespace that it landed in. */
  readonly desired: KubeObject;
  /** As the server returned it. A Job that has run, and that its time to live has removed, has none. */
  readonly live: KubeObject | undefined;
  readonly action: Action;
}

/** An object, and what is in its place. One that the record does not know is presumed to be missing. */
export interface Sighted {
  readonly desired: KubeObject;
  readonly before: KubeObject | undefined;
}

/** Applies one step's objects, one at a time, and keeps the record true to each. */
export class Applier {
  readonly #context: StepContext;
  readonly #book: Book;
  readonly #policy: ApplyPolicy;
  readonly #resolveConflicts: ConflictResolver;

  constructor(context: StepContext, book: Book, policy: ApplyPolicy) {
    this.#context = context;
    this.#book = book;
    this.#policy = policy;
    this.#resolveConflicts = makeConflictResolver(context);
  }

  /** Notes in the record what is about to be made. That must be flushed before `put`. */
  async sight(object: KubeObject): Promise<Sighted> {
    const { kube, namespace, id } = this.#context;
    const { ledger } = this.#book;
    const desired = asSent(object, (await kube.discover(object)).namespaced, namespace);
    const known = ledger.find(refOf(desired));
    const before = known && (await kube.get(refOf(desired)));
    const isAsRecorded = known && (before ?? hasRunAndExpired(desired, known));
    ledger.hold(id, isAsRecorded ? known : { ...refOf(desired), origin: 'made' });
    return { desired, before };
  }

  async put({ desired, before }: Sighted): Promise<Applied> {
    if (before) return this.#update(desired, before);
    if (hasRunAndExpired(desired, this.#book.ledger.find(refOf(desired))))
      return { desired, live: undefined, action: 'unchanged' };
    try {
      return await this.#create(desired);
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      const found = await this.#context.kube.get(refOf(desired));
      if (!found) throw notYet(messageOf(error), 'NOT_READY');
      const applied = await this.#update(desired, found);
      return error.wasRepeated && isMarked(this.#book.install, found)
        ? { ...applied, action: 'created' }
        : applied;
    }
  }

  /** No object has this resourceVersion, so the server creates one or refuses. Nobody else's gets our mark. */
  async #create(desired: KubeObject): Promise<Applied> {
    const { install, ledger } = this.#book;
    const live = await this.#context.kube.apply(
      withMetadata(withMark(install, desired), { resourceVersion: '1' }),
    );
    ledger.hold(this.#context.id, { ...refOf(desired), origin: 'made', uid: live.metadata.uid });
    return { desired, live, action: 'created' };
  }

  async #update(desired: KubeObject, before: KubeObject): Promise<Applied> {
    const context = this.#context;
    const { install, ledger } = this.#book;
    const { force, adopt, recreate, ignoreFields = [] } = this.#policy;
    // Applying to it would succeed, and then it would vanish.
    if (before.metadata.deletionTimestamp) throw notYet('an older one is still terminating', 'NOT_READY');

    const known = ledger.find(refOf(desired));
    const holding = holdingFor(before, known, install, adopt);
    const isOurs = holding.origin === 'made';
    const wasOwn = isOwn(known, before, install);
    const isTakeover =
      isOurs && !isMarked(install, before) && otherOwners(install, before.metadata.annotations).length === 0;
    ledger.hold(context.id, holding);
    if (isOurs && !wasOwn && known?.origin !== 'made') await saveRecord(this.#book, context);
    if (recreate && isFailedJob(before, context)) return this.#recreate(desired, before, holding);

    const kept = keepLiveValues(desired, before, ignoredLocations(desired, ignoreFields));
    const sent = withMetadata(isOurs ? withMark(install, kept) : kept, { uid: before.metadata.uid });
    try {
      await takeOverFields(context.kube, before, sent, install.manager);
      const live = await applyResolving(
        context.kube,
        sent,
        { force: force || isTakeover },
        this.#resolveConflicts,
      );
      return { desired, live, action: actionOf(before, live, install.manager) };
    } catch (error) {
      if (hasStatus(error, 409) || /metadata\.uid: Invalid/.test(messageOf(error)))
        throw notYet('someone else is changing it', 'NOT_READY');
      if (!isImmutable(error)) throw error;
      if (recreate) return this.#recreate(desired, before, holding);
      throw Object.assign(error as Error, { message: `${messageOf(error)}. ${RECREATE_HINT}` });
    }
  }

  async #recreate(desired: KubeObject, before: KubeObject, holding: Holding): Promise<Applied> {
    const { kube, record } = this.#context;
    // What is being adopted is deleted only once it carries the mark, like anything else.
    if (holding.origin === 'made' && !isMarked(record.install, before)) {
      const { uid, annotations } = withMark(record.install, before).metadata;
      await kube.patch(refOf(before), { metadata: { uid, annotations } });
    }
    await makeWayFor(desired, holding, this.#context);
    await record.hold([{ ...refOf(desired), origin: 'made' }]);
    return this.put({ desired, before: undefined });
  }
}

export const RECREATE_HINT = 'Set "recreate: true" to delete it and make it again.';

/** What a Job's holding keeps once it has succeeded, so that its absence is not taken for drift. */
export function proofOfRun(job: KubeObject): string {
  return `ran ${digest(JSON.stringify(job), 16)}`;
}

export function hasRunAndExpired(desired: KubeObject, holding: Holding | undefined): boolean {
  return isExpiringJob(desired) && holding?.data === proofOfRun(desired);
}

/** In the namespace that it lands in, and without what a manifest that was saved from a cluster still says of it. */
export function asSent(object: KubeObject, namespaced: boolean, fallback: string): KubeObject {
  const {
    namespace,
    uid: _uid,
    resourceVersion: _version,
    managedFields: _fields,
    ...metadata
  } = object.metadata;
  return { ...object, metadata: namespaced ? { ...metadata, namespace: namespace || fallback } : metadata };
}

function withMetadata(object: KubeObject, metadata: Partial<KubeObject['metadata']>): KubeObject {
  return { ...object, metadata: { ...object.metadata, ...metadata } };
}
