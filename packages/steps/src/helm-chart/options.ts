import * as v from 'valibot';
import { option, type OptionSchemas } from 'slipway/define';
import type { HelmChartOptions } from '#helm';
import { locationsOption, sha256Digest } from '../shared/locations.ts';
import { OBJECT_POLICY_SCHEMAS } from '../shared/object-options.ts';
import { nonEmptyString, plainObject } from '../shared/schemas.ts';

export const RELEASE_NAME = /^(?=.{1,53}$)[a-z\d]([-a-z\d]*[a-z\d])?(\.[a-z\d]([-a-z\d]*[a-z\d])?)*$/;
export const RELEASE_RULE = 'up to 53 lower-case letters, digits, "-" and "."';

export const HELM_CHART_SCHEMAS: OptionSchemas<HelmChartOptions> = {
  chart: option.required(
    'a folder, an archive, a URL, an oci:// reference, or a name in "repo"',
    nonEmptyString,
  ),
  repo: option.optional(
    'a URL, such as "https://charts.example.com"',
    v.pipe(v.string(), v.regex(/^\w+:\/\//), v.url()),
  ),
  version: option.string,
  sha256: option.optional('64 hex digits', sha256Digest),
  upgrade: option.boolean,
  refresh: option.boolean,
  release: option.optional(RELEASE_RULE, v.pipe(v.string(), v.regex(RELEASE_NAME))),
  valuesFiles: locationsOption,
  values: option.optional('an object', plainObject),
  credentials: option.optional(
    '{ username, password }',
    v.strictObject({ username: v.string(), password: v.string() }),
  ),
  crds: option.optional('"skip", or left out to have the CRDs installed and upgraded', v.literal('skip')),
  wait: option.optional('true, false or "helm"', v.union([v.boolean(), v.literal('helm')])),
  test: option.boolean,
  rollbackOnFailure: option.boolean,
  args: option.optional('a list of strings', v.array(v.string())),
  ...OBJECT_POLICY_SCHEMAS,
};
