import { SlipwayError } from '../errors.ts';
import type { Presets } from '../plan/declared-inputs.ts';
import type { InputSpec } from '../step/spec.ts';
import {
  agreeOn,
  noteIn,
  originsIn,
  plainIn,
  recordUses,
  withOrigins,
  type InputUse,
  type RecordedInputs,
} from './recorded-inputs.ts';

/** How a run has come by the value of one input. */
export interface RunInput {
  readonly spec: InputSpec;
  /** Missing for a default, and for no value at all. */
  readonly given: InputUse | undefined;
  readonly hasValue: boolean;
  /** It was given to this run, and not taken from the record or the cluster. */
  readonly isChosen: boolean;
  readonly isSpared: boolean;
  readonly preset: string | undefined;
}

interface RunInputs {
  readonly inputs: readonly RunInput[];
  readonly forgotten: readonly string[];
  readonly presets: Presets;
  /** The record as the run has read it at its start. */
  readonly seen: RecordedInputs;
  /** The install exists, but the run could not read its record at its start. */
  readonly wasBlind: boolean;
}

/** What the record should now hold. It throws where the run has gone by something older than `recorded`. */
export function nextRecord(recorded: RecordedInputs, run: RunInputs): RecordedInputs {
  const uses = new Map<string, InputUse>(run.forgotten.map((name) => [name, { is: 'forgotten' }]));
  const origins = new Map<string, string | false>();
  for (const { spec, given, hasValue, isChosen, isSpared, preset } of run.inputs) {
    const { name, secret } = spec;
    const isReset = uses.has(name);
    const isSettled = isReset || isChosen || (isSpared && !plainIn(recorded, name));
    const isUntraced = run.wasBlind && secret && !noteIn(recorded, name);
    if (!isSettled && (isUntraced || !agreeOn(name, recorded, run.seen)))
      throw new SlipwayError(
        'INVALID_INPUT',
        `the record has a value for the input "${name}" that could not be read when this run began. Run it again, or give the input.`,
      );
    if (given) uses.set(name, given);
    else if (secret && hasValue && (isReset || !noteIn(recorded, name))) uses.set(name, { is: 'default' });

    const presetMaySet =
      originsIn(recorded).has(name) ||
      Object.values(run.presets).some((values) => Object.hasOwn(values, name));
    if (isChosen && presetMaySet) origins.set(name, preset ?? false);
  }
  return withOrigins(recordUses(recorded, uses), origins);
}
