import * as v from 'valibot';
import { makeOutput, restsOnInstalled, type Output } from '../output/output.ts';
import type { Node } from './node.ts';
import { optional, schemaFrom, stringOption } from './option-schemas.ts';
import { describeValue } from '../text/phrases.ts';

/** What the record said of an install's version when the run began. */
export interface Installed {
  /** The version of the last `up` that succeeded, if there was one and it had a version. */
  readonly version: string | undefined;
  /** The plan's version is higher. An install from before the plan had a version counts as lower. */
  readonly isUpgrade: boolean;
}

const NUMBER = String.raw`(0|[1-9]\d{0,14})`;
const WORD = String.raw`(${NUMBER}|\d*[a-zA-Z-][\da-zA-Z-]*)`;
const SEMVER = new RegExp(
  String.raw`^v?${NUMBER}\.${NUMBER}\.${NUMBER}(-${WORD}(\.${WORD})*)?(\+[\da-zA-Z-]+(\.[\da-zA-Z-]+)*)?$`,
);

export const versionOption = optional(
  'a semantic version such as "1.2.0"',
  v.pipe(v.string(), v.maxLength(200), v.regex(SEMVER)),
);

export const rangeOption = schemaFrom(async (value) => {
  if (value === undefined || value === '*') return undefined;
  const { validRange } = (await import('semver')).default;
  if (typeof value === 'string' && value.trim() !== '' && validRange(value)) return undefined;
  return `must be a range of versions such as ">=2.0.0", but is ${describeValue(value)}`;
});

export const VERSION_SCHEMAS = {
  version: versionOption,
  upgradesFrom: rangeOption,
  description: stringOption,
};

/**
 * The installed version, for a step that is to run only on an upgrade, or only from some versions.
 *
 * @example
 * kubectlApply('backup', { from: './backup.yaml', when: installed().map(({ isUpgrade }) => isUpgrade) });
 */
export function installed(): Output<Installed> {
  return makeOutput({ from: 'installed', input: undefined });
}

/** Whether the installed version decides if a step runs. */
export function isGatedByVersion({ conditions }: Pick<Node, 'conditions'>): boolean {
  return conditions.length > 0 && restsOnInstalled(conditions);
}
