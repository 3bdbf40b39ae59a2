import { isDeepStrictEqual } from 'node:util';
import { withGiven, type SecretNote } from './secret-notes.ts';

/** The plain inputs by name, and the notes of secret ones under a key that no input can have. */
export type RecordedInputs = Readonly<Record<string, unknown>>;

/** What a run has made of one input. */
export type InputUse =
  | { readonly is: 'plain' | 'secret'; readonly value: unknown }
  /** A secret input has taken its default. */
  | { readonly is: 'default' }
  | { readonly is: 'forgotten' };

const NOTES = '(secret)';
/** For each input that a preset could set: the preset that has, or `false` if it was given in another way. */
const ORIGINS = '(presets)';

export function plainIn(recorded: RecordedInputs, name: string): { value: unknown } | undefined {
  return name !== NOTES && name !== ORIGINS && Object.hasOwn(recorded, name)
    ? { value: recorded[name] }
    : undefined;
}

export function noteIn(recorded: RecordedInputs, name: string): SecretNote | undefined {
  return notesIn(recorded).get(name);
}

export function originsIn(recorded: RecordedInputs): Map<string, string | false> {
  return new Map(Object.entries((recorded[ORIGINS] ?? {}) as Record<string, string | false>));
}

/** An origin goes with its value. */
export function withOrigins(
  recorded: RecordedInputs,
  given: ReadonlyMap<string, string | false>,
): RecordedInputs {
  const { [ORIGINS]: _old, ...rest } = recorded;
  const origins = [...new Map([...originsIn(recorded), ...given])].filter(
    ([name]) => plainIn(recorded, name) ?? noteIn(recorded, name)?.length,
  );
  return origins.length > 0 ? { ...rest, [ORIGINS]: Object.fromEntries(origins) } : rest;
}

/** Whether two records would give an input the same value. */
export function agreeOn(name: string, ...records: [RecordedInputs, RecordedInputs]): boolean {
  const [one, other] = records.map((recorded) => [plainIn(recorded, name), noteIn(recorded, name)?.[0]]);
  return isDeepStrictEqual(one, other);
}

/** What the record is to hold after a run. An input that the run says nothing of stays as it is. */
export function recordUses(recorded: RecordedInputs, uses: ReadonlyMap<string, InputUse>): RecordedInputs {
  const [plain, notes] = [new Map(Object.entries(recorded)), notesIn(recorded)];
  for (const [name, use] of uses) {
    if (use.is === 'plain') plain.set(name, use.value);
    else plain.delete(name);
    if (use.is === 'secret') notes.set(name, withGiven(notes.get(name) ?? [], use.value));
    else if (use.is === 'default') notes.set(name, []);
    else notes.delete(name);
  }
  return withNotes(Object.fromEntries(plain), notes);
}

/** After a whole run, the cluster has only the newest value of each of these. */
export function withoutOlderSecrets(recorded: RecordedInputs, names: readonly string[]): RecordedInputs {
  const notes = notesIn(recorded);
  for (const [name, note] of notes) if (names.includes(name)) notes.set(name, note.slice(0, 1));
  return withNotes(recorded, notes);
}

function notesIn(recorded: RecordedInputs): Map<string, SecretNote> {
  return new Map(Object.entries((recorded[NOTES] ?? {}) as Record<string, SecretNote>));
}

function withNotes(
  { [NOTES]: _old, ...plain }: RecordedInputs,
  notes: Map<string, SecretNote>,
): RecordedInputs {
  return notes.size > 0 ? { ...plain, [NOTES]: Object.fromEntries(notes) } : plain;
}
