import type { Decision, Install } from '#inventory';
import { asOwnInstall, type Usage } from '../session/usage.ts';

/** What it means for the install of a needed plan that one of its users goes. */
export interface Leaving {
  readonly decision: Decision;
  /** What is reported where it stays, in whole or in part. `keep` leaves it in the user's record, for a later purge. */
  readonly ifLeft: Decision;
  /** Its data goes too. */
  readonly purges: boolean;
  /** To be noted before anything is removed. */
  readonly usage: Usage | undefined;
  readonly stateBefore: Usage['state'];
}

/**
 * It goes with its last user, unless someone has installed it on its own. A user's data may be inside it, as tables
 * are in a database. So its data goes only once each user that it has had has asked for a purge.
 */
export function planLeave(
  before: Usage,
  { annotation, instance }: Pick<Install, 'annotation' | 'instance'>,
  { purge, isInstalled }: { readonly purge: boolean; readonly isInstalled: boolean },
): Leaving {
  const { state } = before;
  const { [annotation]: asUser, ...users } = before.users;
  const { [annotation]: asFormer, ...former } = before.keptFor ?? {};
  const [others, keepers] = [Object.values(users), Object.values(former)];
  const purges = purge && state !== undefined && others.length + keepers.length === 0;
  // Until a purge has succeeded, the user is needed to try it again.
  const stays = state !== undefined && (!purge || purges);
  const usage = { ...before, users, keptFor: stays ? { ...former, [annotation]: instance } : former };
  const as = (decision: Decision, ifLeft = decision, after: Usage | undefined = usage): Leaving => ({
    decision,
    ifLeft,
    purges,
    usage: after,
    stateBefore: state,
  });

  if (asUser === undefined && asFormer === undefined)
    return {
      ...as({ verdict: 'gone' }),
      usage: state === undefined && others.length === 0 ? undefined : before,
    };
  if (state === undefined) {
    const leaving = as({
      verdict: 'disown',
      reason: { code: 'other', text: 'it was installed by its own plan' },
    });
    return { ...leaving, usage: asOwnInstall(usage) };
  }
  if (others.length > 0) {
    const reason = { code: 'shared', owners: others } as const;
    if (purge) return as({ verdict: 'disown', reason });
    return as({ verdict: asUser === undefined ? 'keep' : 'disown', reason }, { verdict: 'keep', reason });
  }
  if (asUser === undefined && !purge && !isInstalled)
    return as({ verdict: 'keep', reason: { code: 'data' } });
  const ifLeft: Decision =
    purge && !purges
      ? { verdict: 'leave', reason: { code: 'data-of', installs: keepers } }
      : {
          verdict: 'keep',
          reason: purge
            ? { code: 'other', text: 'it is removed, but for what is listed beside it' }
            : { code: 'data' },
        };
  return as({ verdict: 'delete' }, ifLeft, { ...usage, state: 'removing' });
}
