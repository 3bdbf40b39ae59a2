import { toArray, type Awaitable } from '../plain-data.ts';
import type { Presets } from '../plan/declared-inputs.ts';
import { shoutedName, variableOf } from '../plan/input.ts';
import type { InputSpec } from '../step/spec.ts';
import { didYouMean } from '../text/near-names.ts';

/** An input that is asked for. `problem` is what was wrong with the last answer. */
export interface Question {
  readonly name: string;
  readonly description?: string;
  readonly secret: boolean;
  readonly problem?: string;
}

export interface InputSources {
  /** Values by name. Text is read as a number, a boolean or JSON where the schema wants that. One in `sensitive()` is a secret, whatever the plan says. */
  inputs?: Readonly<Record<string, unknown>>;
  /** One of the plan's `presets`. `inputs` and the environment override it. What an earlier preset has set is forgotten. */
  preset?: string;
  /** Forget what earlier runs were given for these inputs, and go back to their defaults. */
  resetInputs?: string | readonly string[];
  /** Asked for each input that is missing. Answering `undefined` gives up. */
  ask?: (question: Question) => Awaitable<string | undefined>;
}

export type GivenInputs = InputSources & { readonly environment?: NodeJS.ProcessEnv | undefined };

/** What the caller says of each input. Given values come first, then the environment, then a preset. */
export function readSources(
  specs: readonly InputSpec[],
  presets: Presets,
  { inputs = {}, preset, resetInputs, environment = process.env }: GivenInputs,
) {
  const faults = new Map<InputSpec | string, string>();
  const names = specs.map(({ name }) => name);
  const explicit = new Map<InputSpec, unknown>();
  for (const [key, value] of Object.entries(inputs)) {
    const spec = specNamed(key, specs);
    if (spec) explicit.set(spec, value === undefined ? explicit.get(spec) : value);
    else faults.set(key, describeStray(key, names));
  }
  const chosen = preset !== undefined && Object.hasOwn(presets, preset) ? presets[preset] : undefined;
  if (preset !== undefined && !chosen)
    faults.set('', `There is no preset "${preset}".${suggest(preset, Object.keys(presets))}`);

  const reset = toArray(resetInputs).map((key) => specNamed(key, specs)?.name ?? key);
  const given = new Map<InputSpec, { value: unknown; origin: string; isPreset: boolean }>();
  for (const spec of specs) {
    const sources = [
      [explicit.get(spec), ''],
      // An unset variable often arrives as an empty one.
      [environment[variableOf(spec.name)] || undefined, ` (from ${variableOf(spec.name)})`],
      [chosen?.[spec.name], ` (from the preset "${preset}")`],
    ] as const;
    const [value, origin] = sources.find(([one]) => one !== undefined) ?? [];
    if (origin === undefined) continue;
    if (reset.includes(spec.name))
      faults.set(spec, `Input "${spec.name}" is given${origin}, so --reset-input cannot reset it.`);
    else given.set(spec, { value, origin, isPreset: origin === sources[2][1] });
  }
  return { given, reset, faults };
}

/** What is wrong with the names of a preset and of inputs. */
export function findStrayInputs(
  specs: readonly InputSpec[],
  presets: Presets,
  sources: InputSources,
): string[] {
  return [...readSources(specs, presets, sources).faults.values()];
}

export function describeStray(name: string, names: readonly string[]): string {
  return `"${name}" is not an input of this plan.${suggest(name, names)}`;
}

/** A .env file spells names as the environment does. */
export function specNamed(key: string, specs: readonly InputSpec[]): InputSpec | undefined {
  return specs.find(({ name }) => [name, shoutedName(name), variableOf(name)].includes(key));
}

function suggest(name: string, names: readonly string[]): string {
  return didYouMean(name, names) || (names.length > 0 ? ` It has: ${names.join(', ')}.` : ' It has none.');
}
