import { listSome } from '#core';
import { fieldsOf, plainTextOf, type Field, type Rendering } from './differences.ts';
import { BCRYPT } from './generated-lines.ts';

/** The functions of Helm's templates that answer differently each time. */
export const GENERATORS =
  /\b(rand[A-Z]\w+|uuidv4|gen(CA|PrivateKey|SelfSignedCert|SignedCert)\w*|htpasswd|bcrypt|encryptAES|shuffle)\b/;

/** The fields of `deployed` that a chart makes up anew, as two renderings of the same values show. */
export function regenerated(deployed: Rendering, first: Rendering, second: Rendering): Field[] {
  const [one, other] = [fieldsOf(first), fieldsOf(second)];
  // Annotations that change each time are there to roll the pods.
  return [...fieldsOf(deployed)]
    .filter(
      ([key, { object, path }]) =>
        object && !/(^|\.)metadata\./.test(path) && one.get(key)?.text !== other.get(key)?.text,
    )
    .map(([, field]) => field)
    .filter((field) => !plainTextOf(field).match(BCRYPT))
    .toSorted((a, b) => Number(b.isInSecret) - Number(a.isInSecret));
}

export function describeRegenerated(fields: readonly Field[]): string {
  const names = fields.map(({ object, path }) => `${path} of ${object}`);
  return `this upgrade changes what the chart generates anew each time that it is rendered: ${listSome(names, 5)}. To keep such a value, give it in "values"`;
}
