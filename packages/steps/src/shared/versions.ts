import coerce from 'semver/functions/coerce.js';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import * as v from 'valibot';

export const RANGE_RULE = 'a range of versions, such as ">=1.29"';
export const versionRange = v.pipe(
  v.string(),
  v.check((range) => range !== '' && validRange(range) !== null),
);

/** A vendor's suffix, as in `v1.29.3-eks-adc7111`, does not make a version a pre-release. */
export function isInRange(version: string, range: string): boolean {
  const plain = coerce(version);
  return plain !== null && satisfies(plain, range);
}
