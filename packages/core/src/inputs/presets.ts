import { isDeepStrictEqual } from 'node:util';
import type { Presets } from '../plan/declared-inputs.ts';
import { originsIn, plainIn, type RecordedInputs } from './recorded-inputs.ts';

/** The recorded inputs that a preset has set, or may have, with the name of that preset. */
export function setByPresets(
  recorded: RecordedInputs,
  presets: Presets,
): Map<string, { readonly preset: string; readonly isCertain: boolean }> {
  const origins = originsIn(recorded);
  const found = new Map(
    [...origins].flatMap(([name, preset]) =>
      preset ? [[name, { preset, isCertain: true as boolean }] as const] : [],
    ),
  );
  // An older Slipway has noted no origins. A preset was used if the record has every value of it.
  for (const [preset, values] of Object.entries(presets)) {
    const names = Object.keys(values).filter((name) => !origins.has(name) && values[name] !== undefined);
    const equal = names.filter((name) => isDeepStrictEqual(plainIn(recorded, name)?.value, values[name]));
    // It would have left a value for each of its inputs.
    if (names.some((name) => !plainIn(recorded, name))) continue;
    for (const name of equal)
      if (!found.get(name)?.isCertain) found.set(name, { preset, isCertain: equal.length === names.length });
  }
  return found;
}

export function describeUncertain(name: string, preset: string): string {
  return `The record does not say whether input "${name}" comes from the preset "${preset}". Give it, or pass --reset-input ${name}.`;
}
