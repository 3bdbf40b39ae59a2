import { withPrefix } from '#core';
import {
  awaitGone,
  awaitObjects,
  describeObject,
  describeRef,
  isCrd,
  notYet,
  overlay,
  refOf,
  takeOverFields,
  untilAccepted,
  type KubeObject,
  type Suspects,
} from '#kube';
import {
  asCreated,
  deletePoliciesOf,
  HELM_MANAGER,
  hookObjectsOf,
  hooksFor,
  isDeleted,
  isUnnamed,
  runsToEnd,
  type HelmRelease,
  type HookEvent,
  type HookObject,
  type StoredHook,
} from '#helm';
import { detach, refusalOf } from '#inventory';
import { writing } from '../restart/readers.ts';
import { awaitHook } from './await-hook.ts';
import { expectHook, noteHook } from './hook-identity.ts';
import { proposeHook, whySkipped, type HookChange, type HookOwnership } from './hooks.ts';
import type { Release } from './release.ts';

interface Setting extends HookOwnership {
  readonly isOwn: boolean;
  /** The hooks are those of a stored revision, so one that may not run is skipped. */
  readonly isStored?: boolean;
  /** The release's other objects. */
  readonly objects?: readonly KubeObject[];
}

/** Runs the hooks of one revision as Helm does: one at a time, in their order, and with their delete policies. */
export class HookRunner {
  readonly #stored: HelmRelease;
  readonly #release: Release;
  readonly #setting: Setting;
  readonly #made = new Set<string | undefined>();
  readonly #runs = new Map<StoredHook, StoredHook>();

  constructor(stored: HelmRelease, setting: Setting, release: Release) {
    this.#stored = stored;
    this.#setting = { ...setting, made: this.#made };
    this.#release = release;
  }

  /** The revision's hooks, each with how its last run has ended. */
  get hooks(): StoredHook[] | undefined {
    return this.#stored.hooks?.map((hook) => this.#runs.get(hook) ?? hook);
  }

  /** Resolves to whether the event has any hook. */
  async run(event: HookEvent): Promise<boolean> {
    const items = await this.#release.place(hookObjectsOf(hooksFor(event, this.#stored)));
    const done: HookChange[] = [];
    for (const [index, item] of items.entries()) {
      const current: { live?: KubeObject | undefined } = {};
      try {
        await this.#runOne(item, event, items.slice(index + 1), current);
      } catch (error) {
        // The hook's own failure is the one to tell of.
        const tidy = async () => {
          if (this.#runs.get(item.hook)?.last_run?.phase === 'Failed')
            await this.#deleteIf('hook-failed', [{ ...item, ...current }], { hasFailed: true });
          await this.#deleteIf('hook-succeeded', done, { hasFailed: true });
        };
        if (!this.#release.context.signal.aborted) await tidy().catch(() => {});
        throw error;
      }
      done.push({ ...item, ...current });
    }
    await this.#deleteIf('hook-succeeded', done.toReversed());
    return items.length > 0;
  }

  async #runOne(
    item: HookObject,
    event: HookEvent,
    later: readonly HookObject[],
    current: { live?: KubeObject | undefined },
  ) {
    const { context } = this.#release;
    const { hook, object } = item;
    const startedAt = new Date().toISOString();
    const end = (phase: string) => {
      const run = { started_at: startedAt, completed_at: new Date().toISOString(), phase };
      this.#runs.set(hook, { ...hook, delete_policies: deletePoliciesOf(hook), last_run: run });
    };
    const suspects = () => this.#suspects(current.live ?? object, event, later);
    try {
      context.progress(`running the ${event} hook ${describeObject(object)}`);
      const live = (current.live = await untilAccepted(context, () => this.#start(item)));
      if (!live) return;
      if (isCrd(live)) await awaitObjects(context, [live]);
      context.record.runState().hasRunJobs ||= runsToEnd(live);
      if (runsToEnd(live)) await awaitHook(live, event, suspects, context);
      end('Succeeded');
    } catch (error) {
      end('Failed');
      throw current.live
        ? error
        : withPrefix(`the ${event} hook ${describeObject(object)} (${item.source})`, error);
    }
  }

  /** Resolves to the hook's object, or to nothing if the hook is skipped. */
  async #start(item: HookObject): Promise<KubeObject | undefined> {
    const { context } = this.#release;
    const change = await proposeHook(item, this.#setting, this.#release);
    const { object, live, doomed, refusal } = change;
    const skipped = this.#setting.isStored && whySkipped(change);
    if (skipped) {
      context.warn(skipped);
      return undefined;
    }
    if (refusal) throw refusalOf(refusal, 'it would replace what has its name, but ');
    const next = doomed ? object : (overlay(live, object) as KubeObject);
    return writing(live, next, () => this.#make(change), context);
  }

  async #make({ object, live, doomed, isForeign }: HookChange): Promise<KubeObject> {
    const [release, { isOwn }] = [this.#release, this.#setting];
    const { kube, warn, supply } = release.context;
    await supply([object]);
    if (live && doomed) {
      if (isForeign)
        warn(`a hook takes the place of ${describeObject(live)}, which another release's hook has made`);
      await this.#replace(live, doomed);
    }

    if (isOwn && !isUnnamed(object))
      await expectHook(object, isForeign && !doomed ? live : undefined, release);
    const how = { manager: HELM_MANAGER, force: !isForeign };
    if (live && !doomed && !isForeign)
      await takeOverFields(kube, live, object, { manager: HELM_MANAGER, takesOver: false });
    const made = await (isUnnamed(object) ? kube.create(asCreated(object), how) : kube.apply(object, how));
    if (!live || doomed) this.#made.add(made.metadata.uid);
    if (isOwn && (doomed ?? !isForeign)) await noteHook(made, release);
    return made;
  }

  async #replace(live: KubeObject, { decision }: NonNullable<HookChange['doomed']>): Promise<void> {
    const { context } = this.#release;
    const {
      detaches = [],
      takes = [],
      orphans: orphan = false,
    } = decision.verdict === 'delete' ? decision : {};
    const { uid } = live.metadata;
    await detach(live, detaches, context, { isRecorded: this.#setting.isOwn });
    if (!(await context.kube.delete(refOf(live), { uid, orphan })) && (await context.kube.get(refOf(live))))
      throw notYet('someone else is changing it', 'NOT_READY');
    await awaitGone(context, [{ ...refOf(live), uid }]);
    for (const gone of this.#made.has(uid) ? [] : [live, ...takes]) context.removed(describeRef(refOf(gone)));
  }

  async #deleteIf(
    policy: 'hook-succeeded' | 'hook-failed',
    changes: readonly HookChange[],
    { hasFailed = false } = {},
  ): Promise<void> {
    // These waits would otherwise withdraw the diagnosis of the hook that has failed.
    const context = { ...this.#release.context, ...(hasFailed && { suspect() {} }) };
    const going = changes.flatMap((one) =>
      one.live && isDeleted(policy, one) ? { ...refOf(one.live), uid: one.live.metadata.uid } : [],
    );
    for (const { uid, ...ref } of going)
      await untilAccepted(context, () => context.kube.delete(ref, { uid }));
    await awaitGone(context, going);
  }

  #suspects(hook: KubeObject, event: HookEvent, later: readonly HookObject[]): Suspects {
    const [{ objects = [] }, { hasReadiness }] = [this.#setting, this.#release.context];
    const [held, unrun] = [{ ref: refOf(hook), event }, later.map(({ object }) => refOf(object))];
    if (event === 'test') return { objects: [held.ref] };
    if (event.startsWith('pre-')) return { hook: held, afterHook: [...objects.map(refOf), ...unrun] };
    // A post hook often waits for the release's own pods.
    const running = objects.filter((one) => hasReadiness(one) && one.kind !== 'Service').map(refOf);
    return { hook: held, afterHook: unrun, objects: running };
  }
}
