import { isSlipwayError, messageOf, Secrets } from '#core';
import { isNotYet, type KubeObject, type Masking } from '#kube';
import type { HelmChartOptions } from '../chart/options.ts';
import type { ValuesOptions } from '../chart/values.ts';
import type { RenderHost } from '../program/host.ts';
import { metadataOfPart } from '../release/format.ts';
import type { Rendering } from '../release/manifest.ts';
import type { ViewOptions } from './cluster-view.ts';
import { alignedWith, fieldsOf, keysIn, partsThatDiffer } from './differences.ts';
import { dummySecret, dummyFor, withDummies } from './dummies.ts';

// A chart can encode a secret in any way, so no list of encodings would do. The chart is rendered once more with
// dummies for the secrets that it is given or looks up, and whatever comes out differently is masked.

/** Masks what another rendering of the same values has made of the secrets. A salted hash differs each time. */
export type Conceal = (rendering: Rendering) => void;

interface Ways<T> {
  real(): Promise<T>;
  other(options: ValuesOptions, replace: ViewOptions['replace']): Promise<T>;
  renderingOf(value: T): Rendering;
  /** The Secrets that the real rendering has looked up. */
  lookedUp(): readonly KubeObject[];
  readonly release: string;
}

/** A schema or a template may insist on a secret's shape, or on a real certificate. Hardly any insists on a Secret. */
const DUMMIES = ['unlike', 'same shape', 'no Secrets'] as const;

/** Without a counterpart to compare with, text this short is more likely the chart's own. */
const SHORTEST_UNMATCHED = 8;
const NAMING =
  /^(apiVersion|kind)$|(^|\.)(name|namespace|image|\w+Name)$|(^|\.)(labels|matchLabels|selector)\./;

/** What follows these in an error is a template's own text, or quotes a value. */
const QUOTING =
  /(?:execution error at \(.*?\)|error calling \w+|error (?:converting YAML to JSON|unmarshaling JSON)|range can't iterate(?= over)):? (.*)/s;

/** Renders, and masks what the chart makes of secrets in its objects, its notes and its errors. */
export async function concealing<T>(
  ways: Ways<T>,
  options: HelmChartOptions,
  { masking, namespace, signal }: RenderHost,
): Promise<{ value: T; conceal: Conceal }> {
  const outcome = await ways.real().then(
    (value) => ({ value }),
    (error: unknown) => ({ error }),
  );
  for (const secret of ways.lookedUp()) masking.notice(secret);
  // What the release keeps in its own Secrets, it has been given or has generated.
  const own = Object.entries(metadataOfPart({ name: ways.release, namespace }).annotations);
  const isOthers = ({ metadata }: KubeObject) =>
    own.some(([key, text]) => metadata.annotations?.[key] !== text);
  const looksUp = ways.lookedUp().some(isOthers);
  const dummies = looksUp ? DUMMIES : masking.given.length > 0 ? DUMMIES.slice(0, 2) : [];
  const tryWith = (kind: (typeof DUMMIES)[number]) => {
    const replace = (secret: KubeObject) =>
      !isOthers(secret) ? secret : kind === 'no Secrets' ? undefined : dummySecret(secret, kind !== 'unlike');
    return ways.other(withDummies(options, masking, kind !== 'unlike'), replace).then(
      (value) => ways.renderingOf(value),
      (error: unknown) => {
        signal.throwIfAborted();
        if (isNotYet(error)) throw error;
        return messageOf(error);
      },
    );
  };

  if ('error' in outcome) {
    const { error } = outcome;
    if (!isSlipwayError(error) || error.code !== 'INVALID_MANIFEST' || dummies.length === 0) throw error;
    let alike = '';
    for (const kind of dummies) {
      const other = alike ? undefined : await tryWith(kind);
      if (typeof other === 'string' && failsAlike(error.message, other)) alike = other;
    }
    learnFromError(error.message, alike, masking);
    throw error;
  }

  const real = ways.renderingOf(outcome.value);
  for (const object of real.objects) masking.notice(object);
  if (dummies.length === 0) return { ...outcome, conceal: () => {} };
  for (const kind of dummies) {
    const other = await tryWith(kind);
    if (typeof other !== 'string')
      return { ...outcome, conceal: learnFromDifferences(real, other, kind !== 'unlike', masking) };
  }
  return { ...outcome, conceal: learnFromDifferences(real, undefined, true, masking) };
}

/** Masks what `real` has and a rendering with dummies has not. Where those keep some signs, it masks whole lines. */
function learnFromDifferences(
  real: Rendering,
  rendering: Rendering | undefined,
  keepsSigns: boolean,
  masking: Masking,
): Conceal {
  const others = fieldsOf(alignedWith(real, rendering ?? { objects: [], notes: '' }));
  const keys = [...fieldsOf(real)].flatMap(([key, { text, path, isInSecret }]) =>
    (isInSecret && path.startsWith('data.')) || others.get(key)?.text === text ? [] : key,
  );
  const elsewhere = new Set([...others.values()].map(({ text }) => text));

  const given = masking.given.join('\n');
  if (rendering)
    masking.learn(partsThatDiffer([...keysIn(real)].join('\n'), [...keysIn(rendering)].join('\n')));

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
    masking.learn(parts);
  };
  conceal(real);
  return conceal;
}

/** Masks what an error quotes, and the error of a rendering with dummies does not. */
function learnFromError(message: string, other: string, masking: Masking): void {
  const secrets = masking.given.map(String);
  const dummyTexts = secrets.map((secret) => dummyFor(secret, false));
  const [quoted, rival] = [message, other].map((text) => QUOTING.exec(text)?.[1]);
  // Where the secrets are only quoted, the words between them can stay.
  if (quoted === undefined || without(secrets, message) === without(dummyTexts, other)) return;
  // If the dummies do not fail in the same place, there is no telling which words are the secret's.
  masking.learn(rival === undefined ? quoted.split('\n') : partsThatDiffer(quoted, rival));
}

/** Whether two errors are from the same lines of a chart. */
function failsAlike(message: string, other: string): boolean {
  const placeOf = (text: string) => {
    const lead = text.slice(0, text.length - (QUOTING.exec(text)?.[1]?.length ?? 0));
    return lead.match(/[\w-]\/[\w./-]+(:\d+)?/g)?.join();
  };
  return placeOf(message) === placeOf(other);
}

function without(secrets: readonly string[], text: string): string {
  const known = new Secrets();
  known.add(secrets);
  return known.scrub(text);
}
