import * as v from 'valibot';
import {
  booleanOption,
  nonEmptyString,
  optional,
  plainObject,
  required,
  stringOption,
  type OptionSchemas,
} from '#core';
import { locationsOption, sha256Digest, type Locations } from '../shared/locations.ts';
import { OBJECT_POLICY_SCHEMAS, type ObjectPolicyOptions } from '../shared/object-options.ts';

export interface HelmChartOptions extends ObjectPolicyOptions {
  /** A folder, an archive, a URL, an `oci://` reference, or a name in `repo`. */
  chart: string;
  /** The URL of a chart repository or of an OCI registry. It need not be in Helm's list. */
  repo?: string;
  /** A version or a range. Without it, an installed release stays at its version. */
  version?: string;
  /** The SHA-256 that the chart's archive must have, in hex, wherever it comes from. */
  sha256?: string;
  /** Move a release with no `version` to the newest one. `slipway up --upgrade` does so for every chart. */
  upgrade?: boolean;
  /** Render the chart on every run, and upgrade if the result differs. For a chart that uses `lookup` or `.Capabilities`. */
  refresh?: boolean;
  /** Default: the step's id, without its groups. */
  release?: string;
  /** Paths, URLs and `{ url, sha256 }`, merged in order, before `values`. */
  valuesFiles?: Locations;
  /** `null` deletes one of the chart's own values. An output that is `undefined` leaves its key out. */
  values?: object;
  /** For the repository, the registry or the URL. Default: the user's registry logins. */
  credentials?: { readonly username: string; readonly password: string };
  /** What to do with the chart's `crds/`. Default: `'create'` those that are missing, and warn of drift. */
  crds?: 'create' | 'upgrade' | 'skip';
  /** `false` means applied, not ready. `'helm'` passes `--wait`, for hooks that need ready pods. */
  wait?: boolean | 'helm';
  /** If the release does not get ready, go back to the revision before, or uninstall one that had none. */
  rollbackOnFailure?: boolean;
  /** More flags for Helm, such as `--plain-http`. They may hold no secret, and may not name a cluster. */
  args?: readonly string[];
}

export const RELEASE_NAME = /^(?=.{1,53}$)[a-z\d]([-a-z\d]*[a-z\d])?(\.[a-z\d]([-a-z\d]*[a-z\d])?)*$/;
export const RELEASE_RULE = 'up to 53 lower-case letters, digits, "-" and "."';

export const HELM_CHART_SCHEMAS: OptionSchemas<HelmChartOptions> = {
  chart: required('a folder, an archive, a URL, an oci:// reference, or a name in "repo"', nonEmptyString),
  repo: optional(
    'a URL, such as "https://charts.example.com"',
    v.pipe(v.string(), v.regex(/^\w+:\/\//), v.url()),
  ),
  version: stringOption,
  sha256: optional('64 hex digits', sha256Digest),
  upgrade: booleanOption,
  refresh: booleanOption,
  release: optional(RELEASE_RULE, v.pipe(v.string(), v.regex(RELEASE_NAME))),
  valuesFiles: locationsOption,
  values: optional('an object', plainObject),
  credentials: optional(
    '{ username, password }',
    v.strictObject({ username: v.string(), password: v.string() }),
  ),
  crds: optional('"create", "upgrade" or "skip"', v.picklist(['create', 'upgrade', 'skip'])),
  wait: optional('true, false or "helm"', v.union([v.boolean(), v.literal('helm')])),
  rollbackOnFailure: booleanOption,
  args: optional('a list of strings', v.array(v.string())),
  ...OBJECT_POLICY_SCHEMAS,
};
