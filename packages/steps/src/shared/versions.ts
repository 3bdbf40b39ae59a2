import { createRequire } from 'node:module';
import type * as Semver from 'semver';
import * as v from 'valibot';

/** It is forty files, and few plans need it. */
const semver = () => createRequire(import.meta.url)('semver') as typeof Semver;

export const RANGE_RULE = 'a range of versions, such as ">=1.29"';
export const versionRange = v.pipe(
  v.string(),
  v.check((range) => range !== '' && semver().validRange(range) !== null),
);

/** A vendor's suffix, as in `v1.29.3-eks-adc7111`, does not make a version a pre-release. */
export function isInRange(version: string, range: string): boolean {
  const { coerce, satisfies } = semver();
  const plain = coerce(version);
  return plain !== null && satisfies(plain, range);
}
