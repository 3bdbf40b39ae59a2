import { messageOf } from '#core';
import {
  actionOf,
  applyError,
  applyResolving,
  describeObject,
  hasStatus,
  keysOf,
  notYet,
  outlastStatus,
  refOf,
  takeOverFields,
  withMetadata,
  type Action,
  type KubeObject,
  type Update,
} from '#kube';
import {
  describeReason,
  isOwner,
  removeOwner,
  saveRecord,
  type LockedRecord,
  type RecordedResource,
} from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { stampOf } from './applied-stamp.ts';
import { conflictResolverFor } from './field-memory.ts';
import { managerOf, ownerAnnotations } from './ownership.ts';
import { proposeObjects, type ObjectChange } from './propose.ts';
import { makeWayFor, needsRecreating } from './recreate.ts';
import type { ObjectRules } from './rules.ts';
import { retireVersions } from './stored-versions.ts';

export interface Applied {
  /** As the plan wants it, with the namespace that it landed in. */
  readonly desired: KubeObject;
  /** As the server returned it. A Job that has run, and that its time to live has removed, has none. */
  readonly live: KubeObject | undefined;
  readonly action: Action;
}

/** Carries out one step's changes, one at a time, and keeps the record true to each. */
export class Committer {
  readonly #context: FullContext;
  readonly #locked: LockedRecord;
  readonly #rules: ObjectRules;
  readonly #beside: readonly KubeObject[];
  readonly #manager: string;

  constructor(context: FullContext, locked: LockedRecord, rules: ObjectRules, beside: readonly KubeObject[]) {
    this.#context = context;
    this.#locked = locked;
    this.#rules = rules;
    this.#beside = beside;
    this.#manager = managerOf(rules, locked.install);
  }

  /** Notes in the record what is about to be done. That must be flushed before `commit`. */
  record({ object, live, known, decision, problem, file }: ObjectChange): void {
    const { id, masking } = this.#context;
    if (!decision) return;
    // What is terminating or has expired is still the object that the record knows.
    const stands = known && !live && (problem !== undefined || decision.action === 'leave');
    const resource = stands ? known : { ...decision.resource, applied: live && known?.applied };
    this.#locked.entries.add(id, { ...resource, file, secretLines: masking.fingerprint(object) });
  }

  async commit(change: ObjectChange): Promise<Applied> {
    const applied = await this.#carryOut(change);
    // A release stands for its objects in the history.
    if (applied.action !== 'unchanged' && !this.#rules.partOf)
      this.#context.record.changed(
        applied.action === 'created' ? 'create' : 'update',
        describeObject(change.object),
      );
    return applied;
  }

  async #carryOut(change: ObjectChange): Promise<Applied> {
    const { object: desired, live, decision, problem } = change;
    if (problem ?? !decision) throw problem;
    if (decision.action === 'refuse') throw applyError(decision.refusal);
    if (decision.action === 'leave') return { desired, live, action: 'unchanged' };
    if (!live) return this.#create(change, decision.body);

    if (decision.action !== 'update') return this.#recreate(change, live, decision.resource);
    try {
      return await this.#update(change, live, decision, decision.resource);
    } catch (caught) {
      if (hasStatus(caught, 409) || /metadata\.uid: Invalid/.test(messageOf(caught)))
        throw notYet('someone else is changing it', 'NOT_READY');
      const error = needsRecreating(caught, this.#rules);
      if (error !== true) throw error;
      return this.#recreate(change, live, decision.resource);
    }
  }

  async #create(change: ObjectChange, body: KubeObject): Promise<Applied> {
    try {
      // No object has this resourceVersion, so the server creates one or refuses. Nobody else's gets our annotation.
      const live = await this.#context.kube.apply(withMetadata(body, { resourceVersion: '1' }), {
        manager: this.#manager,
      });
      this.#stamp(body, live);
      return { desired: change.object, live, action: 'created' };
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      const again = await this.#proposeAgain(change);
      if (!again.live) throw notYet(messageOf(error), 'NOT_READY');
      const applied = await this.#carryOut(again);
      return error.wasRepeated && this.#isMarked(again.live) ? { ...applied, action: 'created' } : applied;
    }
  }

  async #update(
    change: ObjectChange,
    before: KubeObject,
    update: Update,
    { origin }: RecordedResource,
  ): Promise<Applied> {
    const { kube, kept, removed, purge } = this.#context;
    const [{ body, force, takesOver, reverts }, manager, { object: desired, isSettled }] = [
      update,
      this.#manager,
      change,
    ];
    if (!isSettled && (takesOver || origin !== 'found' || this.#rules.partOf))
      await takeOverFields(kube, before, body, { manager, takesOver, reverts });
    await retireVersions(before, body, manager, this.#context);
    if (!isSettled) await outlastStatus(before, this.#context);
    const resolve = conflictResolverFor({ live: before, reverts }, this.#rules, this.#context);
    const applied = isSettled ? before : await applyResolving(kube, body, { force, manager }, resolve);
    // What another step of this install had made is the release's alone from now on.
    const isHandedOver = origin === 'release' && !isSettled && isOwner(this.#locked.install, applied);
    const live = isHandedOver ? await removeOwner(kube, applied, this.#locked.install) : applied;
    if (!(isSettled && change.isStamped)) this.#stamp(body, live);

    for (const key of update.unnamedKeys) {
      if (!keysOf(live).includes(key)) removed(describeKey(key, live));
      else if (!purge) kept(describeKey(key, live), describeReason({ code: 'data' }));
    }
    return { desired, live, action: actionOf(before, live, manager) };
  }

  async #recreate(change: ObjectChange, before: KubeObject, resource: RecordedResource): Promise<Applied> {
    // What is being adopted is deleted only once it carries our annotations, like anything else.
    if (resource.origin !== 'found' && !this.#isMarked(before)) {
      const metadata = {
        uid: before.metadata.uid,
        annotations: ownerAnnotations(this.#rules, this.#locked.install),
      };
      await this.#context.kube.patch(refOf(before), { metadata }, { manager: this.#manager });
    }
    await makeWayFor(change.object, resource, this.#context);
    return this.#carryOut(await this.#proposeAgain(change));
  }

  async #proposeAgain(change: ObjectChange): Promise<ObjectChange> {
    const [again = change] = (await proposeObjects([change], this.#rules, this.#context, this.#beside))
      .changes;
    this.record(again);
    await saveRecord(this.#locked, this.#context);
    return again;
  }

  #isMarked({ metadata }: KubeObject): boolean {
    const own = Object.entries(ownerAnnotations(this.#rules, this.#locked.install));
    return own.every(([key, value]) => metadata.annotations?.[key] === value);
  }

  #stamp(body: KubeObject, live: KubeObject): void {
    const { entries } = this.#locked;
    const resource = entries.find(refOf(body)) as RecordedResource;
    // Helm may make a release's object anew, so that is known by its annotations alone.
    const uid = resource.origin === 'made' ? live.metadata.uid : undefined;
    entries.add(this.#context.id, { ...resource, uid, applied: stampOf(body, live, this.#manager) });
  }
}

function describeKey(key: string, secret: KubeObject): string {
  return `the key "${key}" of ${describeObject(secret)}`;
}
