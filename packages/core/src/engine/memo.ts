import { createHash } from 'node:crypto';
import { parse, stringify } from 'devalue';
import { isPlainObject, leavesOf, mapLeaves, withSortedKeys } from '../plain-data.ts';
import { matchesDigest } from '../secrets/keyed-digest.ts';
import type { Secrets } from '../secrets/secrets.ts';
import { cutEchoes, restoreEchoes } from './echoes.ts';

type Options = Readonly<Record<string, unknown>>;

/** What the record keeps of a step that runs `once`, or can be undone. */
export interface Memo {
  /** Stored only for a step that can be undone, since `down` takes no inputs. */
  readonly options?: Options;
  /** Of the options' values and the namespace. It is keyed. */
  readonly digest: string;
  /** Missing until the action has succeeded. */
  readonly outcome?: { readonly value: unknown; readonly sensitive: boolean };
}

export function digestOf(options: Options, namespace: string): string {
  const given = Object.entries(options).filter(([, value]) => typeof value !== 'function');
  return createHash('sha256')
    .update(JSON.stringify([namespace, Object.fromEntries(given)], canonical))
    .digest('hex');
}

/** The recorded result, if it was for these options. */
export function outcomeFor(memo: Memo | undefined, options: Options, namespace: string): Memo['outcome'] {
  if (!memo?.outcome || !matchesDigest(memo.digest, digestOf(options, namespace))) return undefined;
  return { ...memo.outcome, value: restoreEchoes(memo.outcome.value, textsOf(options), tagOf(memo)) };
}

/** Leaves out the options, and the secrets that the result repeats from them, unless an undo needs those. */
export function writeStepMemo(memo: Memo, canBeUndone: boolean, secrets: Secrets): string {
  const { options = {}, digest, outcome } = memo;
  if (canBeUndone) return writeMemo({ options, digest, ...(outcome && { outcome }) }, secrets);
  if (!outcome) return writeMemo({ digest }, secrets);
  const texts = textsOf(options);
  const value = cutEchoes(toStorable(outcome.value), texts, secrets.within(texts), tagOf(memo));
  return writeMemo({ digest, outcome: { ...outcome, value } }, secrets);
}

/** The secrets in it are listed too, so that the run which reads it masks them. */
export function writeMemo(memo: Memo | Readonly<Record<string, unknown>>, secrets: Secrets): string {
  const plain = toStorable(memo);
  return stringify({ memo: plain, secrets: secrets.within(leavesOf(plain)) });
}

export function readMemo<Content = Memo>(text: string, secrets: Secrets): Content {
  const stored = parse(text) as { memo: Content; secrets: string[] };
  secrets.add(stored.secrets);
  return stored.memo;
}

/** Functions cannot be stored, so those come from the plan as it is today. */
export function withFunctionsOf(today: unknown, recorded: unknown): unknown {
  if (typeof today === 'function') return today;
  if (!isPlainObject(today) || !isPlainObject(recorded)) return recorded;
  const merged = { ...recorded };
  for (const [key, value] of Object.entries(today)) {
    const part = withFunctionsOf(value, recorded[key]);
    if (part !== undefined) merged[key] = part;
  }
  return merged;
}

/** In an order that does not depend on how the plan spells them, as the digest does not. */
function textsOf(options: Options): string[] {
  const sorted = (value: unknown): unknown[] =>
    Array.isArray(value) || isPlainObject(value)
      ? Object.values(withSortedKeys(value) as object).flatMap(sorted)
      : [value];
  return sorted(options).filter((leaf) => typeof leaf === 'string');
}

function tagOf({ digest }: Memo): string {
  return digest.slice(0, 16);
}

function toStorable(value: unknown): unknown {
  return mapLeaves(value, (leaf) => storable(leaf, new Set()));
}

/** An instance of a class, such as a command's result, is kept as a plain object of its public fields. */
function storable(leaf: unknown, within: ReadonlySet<unknown>): unknown {
  if (typeof leaf === 'function' || typeof leaf === 'symbol' || within.has(leaf)) return undefined;
  if (typeof leaf !== 'object' || leaf === null) return leaf;
  if ([Date, RegExp, URL, Uint8Array].some((type) => leaf instanceof type)) return leaf;
  const inner = (value: unknown) => mapLeaves(value, (part) => storable(part, new Set([...within, leaf])));
  if (leaf instanceof Map) return new Map(inner([...leaf]) as [unknown, unknown][]);
  if (leaf instanceof Set) return new Set(inner([...leaf]) as unknown[]);
  const names = Object.getOwnPropertyNames(leaf).filter((name) => !name.startsWith('_'));
  return inner(Object.fromEntries(names.map((name) => [name, Reflect.get(leaf, name)])));
}

function canonical(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return `${value}n`;
  if (value instanceof Map || value instanceof Set) return [...value];
  return withSortedKeys(value);
}
