import { inspect } from 'node:util';
import { SlipwayError } from '../errors.ts';
import { leavesOf } from '../plain-data.ts';
import type { StepSpec, InputSpec } from '../step/spec.ts';

/** A value that is known only once some steps have run. Using it in a step's options makes an edge. */
export interface Output<out T> {
  /** Derives another output. `derive` is awaited, runs at most once in a run, and may not return a step. */
  map<U>(derive: (value: T) => U & NotAnOutput<U>): Output<Awaited<U>>;
  /** For the type checker only: it is never set. */
  readonly '~yields': { readonly value: T };
}

type NotAnOutput<U> = [Extract<Awaited<U>, { readonly '~yields': unknown }>] extends [never]
  ? unknown
  : '.map() may not return a step or an output: make the step outside, and gate it with `when`';

/** How an output gets its value. */
export type Source =
  | { readonly from: 'step'; readonly step: StepSpec }
  | { readonly from: 'map'; readonly input: unknown; readonly derive: (value: unknown) => unknown }
  | { readonly from: 'input'; readonly input: undefined; readonly spec: InputSpec }
  | { readonly from: 'installed'; readonly input: undefined }
  | { readonly from: 'all'; readonly input: unknown }
  | { readonly from: 'sensitive'; readonly input: unknown }
  | { readonly from: 'text'; readonly input: readonly unknown[]; readonly literals: readonly string[] };

// Registered, because the command and a plan may import two copies of Slipway.
const SOURCE = Symbol.for('slipway.output');

export class OutputValue<T> implements Output<T> {
  declare readonly '~yields': { readonly value: T };
  readonly [SOURCE]: Source;

  constructor(source: Source) {
    this[SOURCE] = source;
  }

  map<U>(derive: (value: T) => U): Output<Awaited<U>> {
    if (typeof derive !== 'function') {
      throw new SlipwayError('INVALID_PLAN', `.map() on ${describeOutput(this)} needs a function.`);
    }
    return makeOutput({ from: 'map', input: this, derive: derive as (value: unknown) => unknown });
  }

  toString(): never {
    throw new SlipwayError(
      'INVALID_PLAN',
      `${describeOutput(this)} has no value until the plan runs, so it cannot become a string or JSON here. ` +
        'Use text`…${output}…` to build a string, or output.map((value) => …).',
    );
  }

  toJSON(): never {
    return this.toString();
  }

  [inspect.custom](): string {
    return `[${describeOutput(this)}]`;
  }
}

export function makeOutput<T>(source: Source): Output<T> {
  return Object.freeze(new OutputValue<T>(source));
}

export function isOutput(value: unknown): value is Output<unknown> {
  return typeof value === 'object' && value !== null && SOURCE in value;
}

export function sourceOf(output: Output<unknown>): Source {
  return (output as OutputValue<unknown>)[SOURCE];
}

export function outputsIn(value: unknown): Output<unknown>[] {
  return typeof value === 'object' ? (leavesOf(value, isOutput) as Output<unknown>[]) : [];
}

/** These outputs and all that they are made from, each once, without what steps depend on in turn. */
function outputsBehind(direct: readonly Output<unknown>[]): Set<Output<unknown>> {
  const outputs = new Set(direct);
  for (const output of outputs) {
    const source = sourceOf(output);
    if (source.from !== 'step') for (const input of outputsIn(source.input)) outputs.add(input);
  }
  return outputs;
}

/** The steps and inputs that these outputs are made from. */
export function originsOf(direct: readonly Output<unknown>[]): { steps: StepSpec[]; inputs: InputSpec[] } {
  const [steps, inputs]: [StepSpec[], InputSpec[]] = [[], []];
  for (const output of outputsBehind(direct)) {
    const source = sourceOf(output);
    if (source.from === 'step') steps.push(source.step);
    else if (source.from === 'input') inputs.push(source.spec);
  }
  return { steps, inputs };
}

export function stepsBehind(value: unknown): StepSpec[] {
  return originsOf(outputsIn(value)).steps;
}

export function inputsBehind(value: unknown): InputSpec[] {
  return originsOf(outputsIn(value)).inputs;
}

/** The inputs that go through a `.map` on their way into `value`, other than through a step. */
export function mappedInputsBehind(value: unknown): InputSpec[] {
  return inputsBehind([...outputsBehind(outputsIn(value))].filter((one) => sourceOf(one).from === 'map'));
}

/** Whether anything in `value` is made from `installed()`, other than through a step. */
export function restsOnInstalled(value: unknown): boolean {
  return [...outputsBehind(outputsIn(value))].some((one) => sourceOf(one).from === 'installed');
}

/** The steps on which a `.map` with this very function stands, anywhere behind `value`. */
export function mapsWith(derive: unknown, value: unknown): StepSpec[] {
  const steps: StepSpec[] = [];
  const outputs = new Set(outputsIn(value));
  for (const output of outputs) {
    const source = sourceOf(output);
    if (source.from === 'map' && source.derive === derive) steps.push(...stepsBehind(output));
    else if (source.from !== 'step') for (const input of outputsIn(source.input)) outputs.add(input);
  }
  return steps;
}

export function describeOutput(output: unknown): string {
  const ids = stepsBehind(output).map((step) => `"${step.id}"`);
  if (ids.length > 0) return `the output of ${ids.join(' and ')}`;
  const names = inputsBehind(output).map(({ name }) => `"${name}"`);
  if (names.length > 0) return `the input ${names.join(' and ')}`;
  return restsOnInstalled(output) ? 'installed()' : 'an output';
}

/** What must have happened before `value` is known, in words. */
export function knownAfter(value: unknown): string {
  const ids = stepsBehind(value).map((step) => step.id);
  const names = ids.length > 0 ? ids : inputsBehind(value).map(({ name }) => `input ${name}`);
  return `known only after ${names.join(', ') || 'the record is read'}`;
}
