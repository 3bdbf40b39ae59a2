import { isSlipwayError, mapLeaves, messageOf, Secrets } from '#core';
import { isNotYet } from '#kube';
import type { FullContext } from '#engine';
import type { HelmChartOptions } from '../chart/options.ts';
import type { ValuesOptions } from '../chart/values.ts';
import { alignedWith, fieldsOf, keysIn, partsThatDiffer, type Rendering } from './differences.ts';

// A chart can encode a secret in any way, so no list of encodings would do. The chart is rendered once more with
// stand-ins for its secrets, and whatever comes out differently is masked.

/** Renders the chart with these options. */
export type Render = (options: ValuesOptions) => Promise<Rendering>;

/** Masks what another rendering of the same values has made of the secrets. A salted hash differs each time. */
export type Conceal = (rendering: Rendering) => void;

/** Without a counterpart to compare with, text this short is more likely the chart's own. */
const SHORTEST_UNMATCHED = 8;
const NAMING =
  /^(apiVersion|kind)$|(^|\.)(name|namespace|image|\w+Name)$|(^|\.)(labels|matchLabels|selector)\./;

/** What follows these in an error is a template's own text, or quotes a value. */
const QUOTING =
  /(?:execution error at \(.*?\)|error calling \w+|error (?:converting YAML to JSON|unmarshaling JSON)|range can't iterate(?= over)):? (.*)/s;

export async function learnFromRendering(
  real: Rendering,
  render: Render,
  options: HelmChartOptions,
  context: FullContext,
): Promise<Conceal> {
  const { rendering, keepsSigns } = await renderStandIns(render, options, context);
  return learnFromDifferences(real, rendering, keepsSigns, context);
}

/** Masks what `real` has and a rendering with stand-ins has not. Where those keep some signs, it masks whole lines. */
export function learnFromDifferences(
  real: Rendering,
  rendering: Rendering | undefined,
  keepsSigns: boolean,
  context: FullContext,
): Conceal {
  const others = fieldsOf(alignedWith(real, rendering ?? { objects: [], notes: '' }));
  const keys = [...fieldsOf(real)].flatMap(([key, { text, path, isInSecret }]) =>
    (isInSecret && path.startsWith('data.')) || others.get(key)?.text === text ? [] : key,
  );
  const elsewhere = new Set([...others.values()].map(({ text }) => text));

  const given = context.masking.given.join('\n');
  if (rendering)
    context.masking.learn(partsThatDiffer([...keysIn(real)].join('\n'), [...keysIn(rendering)].join('\n')));

  const conceal: Conceal = (one) => {
    const fields = fieldsOf(one);
    const parts = keys.flatMap((key) => {
      const [field, other] = [fields.get(key), others.get(key)?.text];
      if (!field || elsewhere.has(field.text)) return [];
      if (other !== undefined && !keepsSigns) return partsThatDiffer(field.text, other);
      const shared = new Set(other?.split('\n'));
      const lines = field.text.split('\n').filter((line) => !shared.has(line));
      return other !== undefined
        ? lines
        : lines.filter(
            (line) => (line.length >= SHORTEST_UNMATCHED || given.includes(line)) && !NAMING.test(field.path),
          );
    });
    context.masking.learn(parts);
  };
  conceal(real);
  return conceal;
}

/** Masks what a failure to render quotes of the secrets. */
export async function learnFromError(
  error: unknown,
  render: Render,
  options: HelmChartOptions,
  context: FullContext,
): Promise<void> {
  if (!isSlipwayError(error) || error.code !== 'INVALID_MANIFEST') return;
  const other = await render(withStandIns(options, context, false)).then(() => '', messageOf);
  const secrets = context.masking.given.map(String);
  const standIns = secrets.map((secret) => standInFor(secret, false));
  // Where the secrets are only quoted, the words between them can stay.
  if (without(secrets, error.message) !== without(standIns, other))
    learnFromQuote(error.message, other, context);
}

/** Masks what an error quotes, and the error of a rendering with stand-ins does not. */
export function learnFromQuote(message: string, other: string, context: FullContext): void {
  const quoted = QUOTING.exec(message)?.[1];
  if (quoted === undefined) return;
  // If the stand-ins do not fail in the same place, there is no telling which words are the secret's.
  const rival = failsAlike(message, other) ? QUOTING.exec(other)?.[1] : undefined;
  context.masking.learn(rival === undefined ? quoted.split('\n') : partsThatDiffer(quoted, rival));
}

/** Whether two errors are from the same lines of a chart. A wrapped `lookup` moves the columns. */
export function failsAlike(message: string, other: string): boolean {
  const placeOf = (text: string) => {
    const lead = text.slice(0, text.length - (QUOTING.exec(text)?.[1]?.length ?? 0));
    return lead
      .match(/[\w-]\/[\w./-]+(:\d+)?/g)
      ?.filter((place) => !place.includes('_slipway-'))
      .join();
  };
  return placeOf(message) === placeOf(other);
}

function without(secrets: readonly string[], text: string): string {
  const known = new Secrets();
  known.add(secrets);
  return known.scrub(text);
}

/** A schema or a template may insist on a secret's shape, so the second try keeps its punctuation. */
async function renderStandIns(render: Render, options: HelmChartOptions, context: FullContext) {
  for (const keepsSigns of [false, true]) {
    try {
      return { rendering: await render(withStandIns(options, context, keepsSigns)), keepsSigns };
    } catch (error) {
      context.signal.throwIfAborted();
      if (isNotYet(error)) throw error;
    }
  }
  return { rendering: undefined, keepsSigns: true };
}

function withStandIns(options: HelmChartOptions, context: FullContext, keepsSigns: boolean): ValuesOptions {
  const secrets = new Set(context.masking.given.map(String));
  const known = new Secrets();
  known.add([...secrets]);
  // `known` passes over these. A secret of a letter or two would turn up in every other value.
  const unlisted = [...secrets].filter((one) => one.length > 2 && !known.within([one]).includes(one));
  const replace = (leaf: unknown) => {
    if (typeof leaf === 'number') return secrets.has(`${leaf}`) ? Number(standInFor(`${leaf}`, true)) : leaf;
    if (typeof leaf !== 'string') return leaf;
    const within = [...new Set([leaf, ...known.within([leaf]), ...unlisted])]
      .filter((text) => secrets.has(text))
      .toSorted((a, b) => b.length - a.length);
    return within.reduce(
      (text, secret) => text.replaceAll(secret, () => standInFor(secret, keepsSigns)),
      leaf,
    );
  };
  const [values, variables] = mapLeaves([options.values, options.variables], replace) as [
    object,
    HelmChartOptions['variables'],
  ];
  return { ...options, values, variables, standIn: replace };
}

const CYCLES = ['abcdef', 'ghijklmnopqrstuvwxyz', 'ABCDEF', 'GHIJKLMNOPQRSTUVWXYZ', '123456789'];

/** As long as the secret, and different in every place. Digits stay digits, and hex stays hex. */
export function standInFor(secret: string, keepsSigns: boolean): string {
  return secret.replaceAll(/[^\n]/gu, (sign) => {
    const cycle = CYCLES.find((one) => one.includes(sign));
    if (cycle) return cycle.charAt((cycle.indexOf(sign) + 1) % cycle.length);
    return sign === '0' ? '5' : keepsSigns && sign < '\u0080' ? sign : 'x';
  });
}
