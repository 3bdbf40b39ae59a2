import { asksToBeKept, KEEP } from '../objects/data.ts';
import { withAnnotations, withMetadata, type KubeObject } from '../objects/object.ts';
import { isSecret, withEncodedData } from '../objects/secret-data.ts';
import { claimsLostByScaling } from '../objects/stateful-sets.ts';
import { findAdditions, findInherited, outermost, withoutFields } from './additions.ts';
import { changesTo, changesToEntries, droppedByTakeOver } from './foreign.ts';
import { ignoredLocations, keepLiveValues } from './ignore-fields.ts';
import { fieldsOf, ownersOf } from './managed-fields.ts';
import { roleOf } from './managers.ts';
import type { FullApplyRules } from './policy.ts';
import type { ApplyRefusal, Erasure } from './refusal.ts';

/** One object, as it is wanted and as the cluster has it, and what is known of it. */
export interface Situation {
  readonly desired: KubeObject;
  readonly live: KubeObject | undefined;
  /** Whose `live` is. `adopted`: it has no owner, and is about to become ours. `joined`: it is about to be shared. */
  readonly ownership: 'own' | 'adopted' | 'joined' | 'foreign';
  /** The other installs that own it. */
  readonly owners?: readonly string[];
  /** Anyone may add fields of their own to it, as labels to a namespace. */
  readonly isOpen?: boolean;
  /** Of an object that is not ours: what the server would make of it. */
  readonly tried?: KubeObject | undefined;
  /** Of a CRD. */
  readonly erasure?: Erasure | undefined;
  /** It is a Job that has failed. */
  readonly hasFailed?: boolean;
  /** It is a Job that is to run `again`, or that is `done` although its template differs. */
  readonly rerun?: 'again' | 'done' | undefined;
  /** It is a Job that has succeeded, and that its time to live may have removed. */
  readonly hasRun?: boolean;
  /** The `givenKeys` that the last decision gave. */
  readonly givenKeys?: readonly string[] | undefined;
  /** Fields that the install's own tasks and Jobs have added. */
  readonly accepted?: readonly string[] | undefined;
  /** It has moved here from a step with another field manager. This says which managers were that step's. */
  readonly isFormerManager?: ((manager: string) => boolean) | undefined;
  /** An autoscaler still decides on its replicas, or the step drops it. */
  readonly autoscaler?: 'stays' | 'goes' | undefined;
}

/** Who applies, and what it may delete. */
export interface Owner {
  readonly manager: string;
  /** They go on what it owns. */
  readonly annotations: Readonly<Record<string, string>>;
  readonly prune: boolean;
  readonly purge: boolean;
}

export interface Update {
  readonly action: 'update';
  readonly body: KubeObject;
  readonly force: boolean;
  /** The fields of a plain `kubectl apply` become ours, so that one which the plan leaves out is removed. */
  readonly takesOver: boolean;
  /** Fields of other managers that become ours first, so that they get the plan's value, or go if it has none. */
  readonly reverts: readonly string[];
  /** Generated keys of a Secret that the plan does not name. They stay in `body`, but under a purge. */
  readonly unnamedKeys: readonly string[];
  readonly givenKeys: readonly string[] | undefined;
}

export type ApplyDecision =
  /** Someone else's object that is as the plan wants it, or a Job that has succeeded and that its time to live has removed. */
  | { readonly action: 'leave' }
  | {
      readonly action: 'create' | 'recreate';
      readonly body: KubeObject;
      readonly givenKeys?: readonly string[] | undefined;
    }
  | { readonly action: 'refuse'; readonly refusal: ApplyRefusal }
  | Update;

const REPLICAS = 'spec.replicas';

/** What to do with one object. `up` carries it out, and `diff` has the server try it. */
export function planApply(situation: Situation, rules: FullApplyRules, owner: Owner): ApplyDecision {
  const { desired, live, ownership, hasFailed, hasRun, erasure, accepted, autoscaler, isFormerManager } =
    situation;
  const { manager, annotations, purge } = owner;
  const { recreate, ignoreFields = [], givenKeys } = rules;
  if (!live)
    return hasRun
      ? { action: 'leave' }
      : { action: 'create', body: withAnnotations(desired, annotations), givenKeys };
  if (situation.rerun === 'done') return { action: 'leave' };
  if ((recreate && hasFailed) || situation.rerun) return { action: 'recreate', body: desired };

  // Once it is ours, `adopt` has done its work, and a controller's fields are its own again.
  const force =
    rules.force === true || ownership === 'adopted' || (rules.forcesOwn === true && ownership !== 'foreign');
  const wanted = keepLiveValues(desired, live, ignoredLocations(desired, ignoreFields));
  const kept = autoscaler === 'stays' && !force ? withoutFields(wanted, [REPLICAS]) : wanted;
  const isIgnored = (field: string) =>
    ignoredLocations(live, ignoreFields).some((at) => at.join('.') === field);
  const isOurs = ownership === 'own' || ownership === 'adopted';
  const added = isOurs ? findAdditions(live, { desired: wanted, manager, ignoreFields, accepted }) : [];
  const isUnscaled = (field: string) => field !== REPLICAS || !autoscaler;
  const drift = [
    ...added.filter(isUnscaled),
    ...(isOurs && autoscaler === 'goes' && !isIgnored(REPLICAS) ? [REPLICAS] : []),
  ];
  const instead = respectOthers({ ...situation, desired: kept, live }, drift, rules, owner);
  if (instead) return instead;
  const inherited = isFormerManager
    ? findInherited(live, isFormerManager, { desired: wanted, ignoreFields })
    : [];
  const reverts = [...drift, ...inherited.filter(isUnscaled)];
  const claims = purge ? [] : claimsLostByApply(live, kept, { force, reverts });
  if (claims.length > 0) return refuse({ code: 'scaled-away', claims });
  if (erasure && !purge) return refuse({ code: 'erases', ...erasure });

  const hasGeneratedKeys = isSecret(live) && (givenKeys ?? situation.givenKeys) !== undefined;
  const unnamedKeys = hasGeneratedKeys
    ? unnamedKeysOf(live, [...keysOf(kept), ...(situation.givenKeys ?? [])], manager)
    : [];
  const spared = purge ? [] : unnamedKeys;
  const whole = spared.length > 0 ? withKeysOf(live, spared, kept) : kept;
  // Another step may be adding a key at this moment, which this apply would then take away.
  const { uid, resourceVersion } = live.metadata;
  return {
    action: 'update',
    body: withMetadata(ownership === 'foreign' ? whole : withAnnotations(whole, annotations), {
      uid,
      ...(hasGeneratedKeys && { resourceVersion }),
    }),
    force,
    takesOver: givenKeys === undefined && ownership !== 'foreign',
    reverts,
    unnamedKeys,
    givenKeys: givenKeys ?? (spared.length > 0 ? keysOf(kept) : undefined),
  };
}

/** What to do in place of an update, where the object is not ours yet. */
function respectOthers(
  { desired, live, ownership, owners = [], isOpen, tried }: Situation & { readonly live: KubeObject },
  reverts: readonly string[],
  { force, adopt, givenKeys }: FullApplyRules,
  { manager, annotations, prune, purge }: Owner,
): ApplyDecision | undefined {
  // A copy of our object, as from a backup, is kept up to date, although it is never deleted.
  const isCopy = Object.keys(annotations).some((key) => live.metadata.annotations?.[key] !== undefined);
  if (ownership === 'own' || isCopy) return undefined;
  if (ownership === 'adopted') {
    const fields = givenKeys
      ? []
      : outermost([...new Set([...droppedByTakeOver(live, desired), ...reverts])]);
    const needs = isSecret(live) && fields.some((field) => field.startsWith('data.')) ? 'purge' : 'prune';
    return fields.length === 0 || { prune, purge }[needs]
      ? undefined
      : refuse({ code: 'drops', fields, needs });
  }

  const entries = isOpen ? changesToEntries(live, desired, manager) : undefined;
  const changed = entries?.changed ?? changesTo(live, desired, tried);
  const fields = entries?.contested ?? changed;
  if (fields.length > 0 && !force && !adopt) return refuse({ code: 'foreign', fields, owners });
  // Fields that we have set there must go when the plan drops them.
  const hasOurs = (isOpen || force) && live.metadata.managedFields?.some((one) => one.manager === manager);
  return ownership === 'foreign' && changed.length === 0 && !hasOurs ? { action: 'leave' } : undefined;
}

function refuse(refusal: ApplyRefusal): ApplyDecision {
  return { action: 'refuse', refusal };
}

/** The claims that go if a StatefulSet is scaled down. */
function claimsLostByApply(
  live: KubeObject,
  desired: KubeObject,
  { force, reverts }: Pick<Update, 'force' | 'reverts'>,
): string[] {
  const isReverted = reverts.includes(REPLICAS);
  const next = isReverted
    ? { ...desired, spec: { ...desired.spec, replicas: desired.spec?.replicas ?? 1 } }
    : desired;
  const claims = claimsLostByScaling(live, next);
  const isPatched = () => ownersOf(live, REPLICAS).some((owner) => roleOf(owner, live) === 'patch');
  return claims.length > 0 && !force && isPatched() ? [] : claims;
}

/** A key counts as generated unless it is known to have been given, so that an old or a lost record loses none. */
function unnamedKeysOf(live: KubeObject, accountedFor: readonly string[], manager: string): string[] {
  if (!asksToBeKept(live)) return [];
  const ours = new Set(
    live.metadata.managedFields?.filter((entry) => entry.manager === manager).flatMap(fieldsOf),
  );
  return keysOf(live).filter((key) => ours.has(`data.${key}`) && !accountedFor.includes(key));
}

function withKeysOf(live: KubeObject, keys: readonly string[], desired: KubeObject): KubeObject {
  const carried = Object.entries(live.data as object).filter(([key]) => keys.includes(key));
  return {
    ...withAnnotations(desired, { [KEEP]: 'true' }),
    data: { ...(desired.data as object), ...Object.fromEntries(carried) },
  };
}

export function keysOf(secret: KubeObject): string[] {
  return Object.keys(withEncodedData(secret).data ?? {});
}
