import { SlipwayError, withPrefix } from '../errors.ts';
import { isPlainObject, leavesOf, mapLeaves } from '../plain-data.ts';
import { MASK, type Secrets } from '../secrets/secrets.ts';
import type { StepSpec, InputSpec } from '../step/spec.ts';
import { describeValue } from '../text/phrases.ts';
import { describeOutput, isOutput, outputsIn, sourceOf, stepsBehind, type Output } from './output.ts';

export interface Evaluated {
  readonly value: unknown;
  readonly sensitive: boolean;
  /** The value with its sensitive parts masked. */
  readonly shown: unknown;
  /** The value holds placeholders, because a step behind it has not run. Only a preview has those. */
  readonly unknown: boolean;
}

export function known(value: unknown, sensitive = false): Evaluated {
  return { value, sensitive, shown: sensitive ? MASK : value, unknown: false };
}

/** The parts of a value that are masked where it is shown. */
export function maskedParts(value: unknown, shown: unknown): unknown[] {
  if (shown === MASK) return leavesOf(value);
  if (Array.isArray(shown) || isPlainObject(shown))
    return Object.entries(shown).flatMap(([key, part]) =>
      maskedParts(Reflect.get(value as object, key), part),
    );
  if (typeof value !== 'string' || typeof shown !== 'string' || value === shown) return [];
  const [first = '', ...between] = shown.split(MASK);
  let rest = value.slice(first.length);
  return between.map((literal, index) => {
    const end = index === between.length - 1 ? rest.length - literal.length : rest.indexOf(literal, 1);
    const part = rest.slice(0, end);
    rest = rest.slice(end + literal.length);
    return part;
  });
}

const PLACEHOLDER_START = '(known after ';

export function unknownUntil(steps: readonly StepSpec[]): Evaluated {
  const placeholder = `${PLACEHOLDER_START}${steps.map((step) => step.id).join(', ') || 'its inputs'})`;
  return { value: placeholder, sensitive: false, shown: placeholder, unknown: true };
}

export function hasPlaceholder(text: string): boolean {
  return text.includes(PLACEHOLDER_START) || /\(input [\w.-]+\)/.test(text);
}

/** What an evaluator needs of its run. */
interface Surroundings {
  readonly secrets: Secrets;
  readonly inputs: { valueOf(spec: InputSpec): Evaluated };
  /** What `installed()` yields, once the record has been read. */
  readonly installed?: Evaluated | undefined;
}

/** Works out the values of outputs for one run, each once. */
export class Evaluator {
  readonly #values = new Map<Output<unknown>, Promise<Evaluated>>();
  readonly #resultOf: (step: StepSpec) => Evaluated | Promise<Evaluated>;
  readonly #secrets: Secrets;
  readonly #run: Surroundings;

  constructor(resultOf: (step: StepSpec) => Evaluated | Promise<Evaluated>, run: Surroundings) {
    this.#resultOf = resultOf;
    this.#run = run;
    this.#secrets = run.secrets;
  }

  /** Replaces every output in `input` by its value. */
  async evaluate(input: unknown): Promise<Evaluated> {
    if (isOutput(input)) return this.#output(input);
    const pairs = outputsIn(input).map(async (output) => [output, await this.#output(output)] as const);
    const parts = new Map<unknown, Evaluated>(await Promise.all(pairs));
    const fill = (field: 'value' | 'shown') =>
      mapLeaves(input, (leaf) => (isOutput(leaf) ? parts.get(leaf)?.[field] : leaf));

    const sensitiveParts = [...parts.values()].filter((part) => part.sensitive);
    for (const part of sensitiveParts) if (part.shown === MASK) this.#secrets.addDerived(part.value);
    const value = fill('value');
    const sensitive = sensitiveParts.length > 0;
    const unknown = [...parts.values()].some((part) => part.unknown);
    return { value, sensitive, shown: sensitive ? fill('shown') : value, unknown };
  }

  /** For a step that has another result now. */
  forget(step: StepSpec): void {
    for (const output of this.#values.keys())
      if (stepsBehind(output).includes(step)) this.#values.delete(output);
  }

  #output(output: Output<unknown>): Promise<Evaluated> {
    let value = this.#values.get(output);
    // Starting from a fresh stack lets a chain of any length be evaluated.
    if (!value) this.#values.set(output, (value = Promise.resolve().then(() => this.#derive(output))));
    return value;
  }

  async #derive(output: Output<unknown>): Promise<Evaluated> {
    const source = sourceOf(output);
    if (source.from === 'step') return this.#resultOf(source.step);
    if (source.from === 'input') return this.#run.inputs.valueOf(source.spec);
    if (source.from === 'installed') return this.#run.installed ?? unknownUntil([]);

    const input = await this.evaluate(source.input);
    if (source.from === 'all') return input;
    if (source.from === 'text') return joinText(source.literals, source.input, input);
    if (input.unknown) return unknownUntil(stepsBehind(output));
    if (source.from === 'sensitive') {
      this.#secrets.addGiven(input.value);
      return known(input.value, true);
    }

    const value = await callMap(output, () => source.derive(input.value));
    if (this.#secrets.isDisclosed(value)) return known(value);
    if (!input.sensitive) return this.#judge(value);
    if (typeof value === 'string') this.#secrets.addDerived(value);
    return known(value, true);
  }

  /** A text that only has a plain word in common with a Secret, as a chart's notes may, is still worth reading. */
  #judge(value: unknown): Evaluated {
    if (!this.#secrets.occurIn(value)) return known(value);
    const isReadable =
      typeof value === 'string' && this.#secrets.within([value]).every((one) => /^[a-z]+$/.test(one));
    return isReadable ? { ...known(value, true), shown: this.#secrets.scrub(value) } : known(value, true);
  }
}

async function callMap(output: Output<unknown>, derive: () => unknown): Promise<unknown> {
  let value: unknown;
  try {
    value = await derive();
  } catch (error) {
    throw withPrefix(`.map() on ${describeOutput(output)} threw`, error);
  }
  if (outputsIn(value).length === 0) return value;
  throw new SlipwayError(
    'INVALID_PLAN',
    `.map() on ${describeOutput(output)} returned a step or an output. The graph is fixed before the run: ` +
      'make the step outside and gate it with "when", or join outputs with all().',
  );
}

function joinText(literals: readonly string[], parts: readonly unknown[], input: Evaluated): Evaluated {
  for (const [index, value] of (input.value as unknown[]).entries()) {
    if (['string', 'number', 'boolean', 'bigint'].includes(typeof value)) continue;
    const part = isOutput(parts[index]) ? describeOutput(parts[index]) : `part ${index + 1}`;
    const advice =
      value === undefined && isOutput(parts[index])
        ? 'Was the step skipped? Give a default'
        : 'Pick a field of an output';
    throw new SlipwayError(
      'INVALID_OPTION',
      `text\`…\` takes strings, numbers and booleans, but ${part} is ${describeValue(value)}. ${advice} with .map().`,
    );
  }
  const join = (values: unknown) => String.raw({ raw: literals }, ...(values as unknown[]));
  return { ...input, value: join(input.value), shown: join(input.shown) };
}
