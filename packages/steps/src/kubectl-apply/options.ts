import * as v from 'valibot';
import { option, type OptionSchemas } from 'slipway/define';
import type { ApplyPolicy, ManifestSources, Transform } from 'slipway/kube';
import { locationsOption } from '../shared/locations.ts';
import { OBJECT_POLICY_SCHEMAS } from '../shared/object-options.ts';
import { oneOrMany } from '../shared/schemas.ts';

/** The options of `kubectlApply`: where its manifests come from, and how they are applied. */
export interface KubectlApplyOptions extends ManifestSources, ApplyPolicy {
  /** Changes or drops each object before it is applied. */
  transform?: Transform;
  /** Steps and outputs. When their values change, the step's workloads roll. `false`: they do not even roll for a ConfigMap or a Secret that they read. */
  restartOn?: readonly unknown[] | false;
  /** `false` means applied, not ready. */
  wait?: boolean;
}

export const SOURCE_OPTIONS = ['from', 'kustomize', 'yaml', 'objects'] as const;

export const KUBECTL_APPLY_SCHEMAS: OptionSchemas<KubectlApplyOptions> = {
  from: locationsOption,
  recursive: option.boolean,
  kustomize: option.string,
  yaml: option.optional('text, or a list of texts', oneOrMany(v.string())),
  objects: option.optional('a list of objects', v.array(v.looseObject({}))),
  wait: option.boolean,
  ...OBJECT_POLICY_SCHEMAS,
};
