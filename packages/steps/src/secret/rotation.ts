import { SlipwayError, type EarlierStep, type StepContext } from 'slipway/define';
import { asGenerated, generatedKeys, type PlainKeys, type Values } from './keys.ts';

/** For each key that is being replaced: the value that was in use before, or the two that may have been. */
export type Carried = Readonly<Record<string, string | readonly string[]>>;

/** 64 KiB, in base64. A longer value is no password, and might not fit in the record. */
const LONGEST_CARRIED = 87_384;

/** What is known of a step's keys before it runs. All values are in base64. */
export interface Situation {
  readonly stored: Values | undefined;
  /** The keys that the install has had and the Secret lacks, each with its value if a former Secret still has that. */
  readonly missing: Readonly<Record<string, string | undefined>>;
  /** Those of them whose former Secret this run deletes, as `--purge` allows. */
  readonly purged?: readonly string[];
  /** What an earlier run that has not succeeded has left. */
  readonly carried: Carried;
  /** How far the steps that use `previous` have got since then. */
  readonly delivery: EarlierStep['delivery'];
  /** The step had another id then, and must carry it on under its own. */
  readonly isInherited?: boolean;
}

/**
 * `lost`: a new value would be generated for a key that is missing. `in-doubt`: a third value is given while a
 * database may have either of two, and `previous` can name only one.
 */
export interface Refusal {
  readonly code: 'lost' | 'in-doubt';
  readonly keys: readonly string[];
}

/** All values are in base64. */
export interface Rotation {
  /** The stored values that stay. */
  readonly kept: Values;
  /** For each key that is being replaced: the value that is in use, unless the new one is. */
  readonly previous: Values;
  /** What to carry from now on. It is missing where no value changes, and the record is to stay as it is. */
  readonly carry: Carried | undefined;
  /** The keys that are generated anew. */
  readonly rotated: readonly string[];
  /** The keys that were asked for, and that a run which has not succeeded has generated anew already. */
  readonly resumed: readonly string[];
  readonly refusal: Refusal | undefined;
}

export function planRotation(
  options: PlainKeys,
  situation: Situation,
  rotate: StepContext['rotate'],
): Rotation {
  const stored = new Map(Object.entries(situation.stored ?? {}));
  const missing = new Map(Object.entries(situation.missing));
  const carried = new Map(Object.entries(situation.carried).map(([key, old]) => [key, [old].flat()]));
  const generated = generatedKeys(options);
  const names = Object.keys(options.keys).filter(
    (key) => generated.includes(key) || (stored.get(key) ?? '').length <= LONGEST_CARRIED,
  );

  const currentOf = (key: string) => stored.get(key) ?? missing.get(key);
  const replacedOf = (key: string) => (carried.get(key) ?? []).filter((old) => old !== currentOf(key));
  const inUse = (key: string) => valuesInUse(carried.get(key), currentOf(key), situation.delivery);

  const asked = rotate === 'all' ? generated : rotate;
  // A given key may be named only while a change of it is unfinished.
  const stray = asked.find((key) => !generated.includes(key) && !(names.includes(key) && carried.has(key)));
  if (stray !== undefined || (rotate === 'all' && asked.length === 0)) throw notGenerated(stray, options);

  // To rotate these again would lose a value that a database may have been told already.
  const resumed = asked.filter(
    (key) => generated.includes(key) && stored.has(key) && replacedOf(key).length > 0,
  );
  const rotated = asked.filter((key) => generated.includes(key) && !resumed.includes(key));
  // It is not known yet for a key that is still to be generated.
  const nextOf = (key: string) => {
    const { value } = asGenerated(options.keys[key]);
    if (value !== undefined) return Buffer.from(value).toString('base64');
    return rotated.includes(key) ? undefined : stored.get(key);
  };
  const changing = names.filter((key) => nextOf(key) === undefined || nextOf(key) !== stored.get(key));

  const [previous, carry, inDoubt] = [new Map<string, string>(), new Map<string, string[]>(), [] as string[]];
  for (const key of new Set([...names, ...carried.keys()])) {
    const isChanging = changing.includes(key);
    const isInDoubt = isChanging && inUse(key).filter((value) => value !== nextOf(key)).length > 1;
    if (isInDoubt && !asked.includes(key)) inDoubt.push(key);
    // With --rotate, the user says that the change which failed has reached nobody.
    const candidates = isInDoubt ? replacedOf(key).slice(0, 1) : inUse(key);
    // The Secret is written after the record, so a run that is killed between them leaves the stored value.
    if (candidates.some((value) => value !== stored.get(key) || isChanging)) carry.set(key, candidates);
    const [old] = isChanging ? candidates.filter((value) => value !== nextOf(key)) : replacedOf(key);
    if (old !== undefined && names.includes(key)) previous.set(key, old);
  }

  const lost = generated.filter(
    (key) => missing.has(key) && !asked.includes(key) && !situation.purged?.includes(key),
  );
  const refusals = [
    { code: 'lost', keys: lost },
    { code: 'in-doubt', keys: inDoubt },
  ] as const;
  return {
    kept: Object.fromEntries([...stored].filter(([key]) => !rotated.includes(key))),
    previous: Object.fromEntries(previous),
    carry: changing.length > 0 || situation.isInherited ? toCarried(carry) : undefined,
    rotated,
    resumed,
    refusal: refusals.find(({ keys }) => keys.length > 0),
  };
}

/** The values that a database may have now, oldest first. */
function valuesInUse(
  carried: readonly string[] | undefined,
  current: string | undefined,
  delivery: Situation['delivery'],
): string[] {
  const before = delivery === 'all' ? [] : (carried ?? []);
  const mayHaveCurrent = current !== undefined && (carried === undefined || delivery !== 'none');
  return [...new Set([...before, ...(mayHaveCurrent ? [current] : [])])];
}

function toCarried(values: ReadonlyMap<string, readonly string[]>): Carried {
  return Object.fromEntries(
    [...values].map(([key, all]) => [key, all.length === 1 ? (all[0] as string) : all]),
  );
}

function notGenerated(key: string | undefined, options: PlainKeys): SlipwayError {
  const isOverridden = (name: string) => {
    const { value, generate } = asGenerated(options.keys[name]);
    return value !== undefined && generate !== undefined;
  };
  const given = (key === undefined ? Object.keys(options.keys) : [key]).find(isOverridden);
  const hint = given ? ` "${given}" has a given value. If an input gave it earlier, add --reset-input.` : '';
  return new SlipwayError(
    'INVALID_OPTION',
    `it generates no key${key === undefined ? '' : ` "${key}"`} to rotate. It generates: ${generatedKeys(options).join(', ') || 'none'}.${hint}`,
  );
}
