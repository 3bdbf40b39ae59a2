import { isSlipwayError, SlipwayError, type Run } from '#core';
import { connectionOf, holdsData, ignoreStatus, readLive, refOf, type KubeObject } from '#kube';
import {
  isOwn,
  isStep,
  orphanOf,
  setNeed,
  sharedWith,
  type Decision,
  type Handler,
  type LockedRecord,
  type RecordContext,
  type RecordedResource,
} from '#inventory';
import {
  PREREQUISITE_KIND,
  providersIn,
  sharedInstance,
  type SharedInstalls,
} from '../session/shared-installs.ts';
import type { Usage } from '../session/usage.ts';
import type { FullContext } from '../step/full-context.ts';
import type { Teardown } from './scope.ts';
import { closeRecord } from './close-record.ts';
import { holdsOf } from './holds.ts';

/** Tears down a prerequisite's own record, within the run. */
export type RemoveShared = (teardown: Teardown) => Promise<void>;

/** Lets go of a prerequisite, and removes it with its last user. */
export function prerequisiteHandler(
  shared: SharedInstalls,
  removal?: { run: Run; remove: RemoveShared },
): Handler {
  const decideBy = ({ users, state }: Usage, { record }: RecordContext): Decision => {
    if (state === undefined) return { verdict: 'gone' };
    const own = [record.install.annotation, orphanOf(record.install).annotation];
    const others = Object.entries(users).filter(([annotation]) => !own.includes(annotation));
    return sharedWith(others.map(([, instance]) => instance)) ?? { verdict: 'delete' };
  };

  /** Its last user goes, and it stays all the same while anyone's resource or install needs it. */
  const decideOnOwn = async (name: string, context: RecordContext): Promise<Decision> => {
    const [connection, owner] = [await connectionOf(context.kube), sharedInstance(name)];
    const decision = decideBy(await shared.peek(name, connection), context);
    if (decision.verdict !== 'delete') return decision;
    const [own, entries] = [await context.record.peek(), await shared.recordOf(owner).store.peek(connection)];
    const isGoingWithUser = (live: KubeObject) => {
      const resource = own.find(refOf(live));
      return (
        !!resource && isOwn(resource, live, context.record.install) && (context.purge || !holdsData(live))
      );
    };
    const leaving = new Set(entries.all.map(({ step }) => step));
    const due = { entries, connection, owner, leaving, isDue: () => true, isGoingWithUser };
    const [reason] = (await holdsOf(due, shared.session)).holds.values();
    return reason ? { verdict: 'keep', reason } : decision;
  };

  const removeLocked = async (locked: LockedRecord, context: RecordContext): Promise<Decision> => {
    const usage = shared.usage(locked.entries);
    const decision = decideBy(usage, context);
    const { install } = context.record;
    const { [install.annotation]: _own, [orphanOf(install).annotation]: _orphaned, ...users } = usage.users;
    if (decision.verdict === 'disown') await shared.note(locked, { ...usage, users });
    if (decision.verdict !== 'delete' || !removal) return decision;

    const steps = () => locked.entries.all.filter(isStep).map(({ step }) => step);
    const errorsBefore = removal.run.errors.length;
    const begin = () => shared.note(locked, { ...usage, state: 'removing' });
    const close = async (own: FullContext) => {
      const state = locked.entries.all.filter(isStep).every(({ removed }) => removed)
        ? 'removed'
        : 'removing';
      await shared.note(locked, steps().length > 0 ? { users: {}, state } : undefined);
      await closeRecord(locked, own);
    };
    try {
      await removal.remove({
        locked,
        output: undefined,
        leaving: new Set(steps()),
        isDue: () => true,
        begin,
        close,
      });
    } catch (error) {
      if (isSlipwayError(error) && error.code === 'NEEDS_PURGE')
        return { verdict: 'keep', reason: { code: 'other', text: error.message.replace(/\.$/, '') } };
      throw error;
    }
    if (removal.run.errors.length > errorsBefore)
      throw new SlipwayError('STEP_FAILED', 'a part of it is left.');
    return steps().length > 0
      ? {
          verdict: 'keep',
          reason: { code: 'other', text: 'it is removed, but for what is listed beside it' },
        }
      : decision;
  };

  return {
    ...PREREQUISITE_KIND,
    tools: [],
    observe: async ({ origin }) => ({
      state: 'ready',
      message: origin === 'found' ? 'it was there' : 'Slipway installed it',
    }),
    async decide(resource, context) {
      if (resource.origin !== 'found') return decideOnOwn(resource.name, context);
      return providersIn(resource).length > 0
        ? { verdict: 'disown', reason: { code: 'other', text: 'another install has made it' } }
        : { verdict: 'leave', reason: { code: 'other', text: 'Slipway did not install it' } };
    },
    async remove([resource], decision, context) {
      if (resource.origin === 'found') return letGo(resource, context).then(() => decision);
      return context.wait(async (waiting) => {
        const locked = await shared.lock(resource.name, await connectionOf(waiting.kube), waiting.signal);
        return removeLocked(locked, context).finally(() => shared.unlock(locked));
      });
    },
  };
}

/** Takes back what `claimPrerequisite` has said on the objects of other installs. */
export async function letGo(
  resource: RecordedResource | undefined,
  { kube, record }: RecordContext,
  isStillNeeded: (live: KubeObject) => boolean = () => false,
): Promise<void> {
  for (const ref of providersIn(resource)) {
    const live = await readLive(kube.quietly(), ref);
    if (live && !isStillNeeded(live))
      await setNeed(kube.quietly(), live, record.install, false).catch(ignoreStatus(404, 409));
  }
}
