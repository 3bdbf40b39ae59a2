import * as v from 'valibot';
import { booleanOption, oneOrMany, optional, stringOption, type OptionSchemas } from '#core';
import type { Manifest } from '#kube';
import { locationsOption, type Locations } from '../shared/locations.ts';
import { OBJECT_POLICY_SCHEMAS, type ObjectPolicyOptions } from '../shared/object-options.ts';

export interface KubectlApplyOptions extends ObjectPolicyOptions {
  /** Files, folders, URLs and `{ url, sha256 }`. A folder gives its `.yaml`, `.yml` and `.json` files, in order of name. */
  from?: Locations;
  /** Also read the folders inside a folder of `from`. */
  recursive?: boolean;
  /** A folder or URL for `kubectl kustomize`. */
  kustomize?: string;
  /** Manifests as text. */
  yaml?: string | readonly string[];
  objects?: readonly Manifest[];
  /** `false` means applied, not ready. */
  wait?: boolean;
}

export const SOURCE_OPTIONS = ['from', 'kustomize', 'yaml', 'objects'] as const;

export const KUBECTL_APPLY_SCHEMAS: OptionSchemas<KubectlApplyOptions> = {
  from: locationsOption,
  recursive: booleanOption,
  kustomize: stringOption,
  yaml: optional('text, or a list of texts', oneOrMany(v.string())),
  objects: optional('a list of objects', v.array(v.looseObject({}))),
  wait: booleanOption,
  ...OBJECT_POLICY_SCHEMAS,
};
