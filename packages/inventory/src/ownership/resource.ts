import { groupOf, type ObjectRef } from '#kube';

/** Something that a step answers for: an object, or what a handler looks after, such as a Helm release. */
export interface RecordedResource<Data = unknown> extends ObjectRef {
  /**
   * `made`: the install owns it. `found`: it was there before, and is never deleted. `release` and `hook`: it
   * is a part or a hook of `parent`. `claim`: data that `parent` owned, or had made.
   */
  readonly origin: 'made' | 'found' | 'release' | 'hook' | 'claim';
  /** Missing between the record's write and the change that it describes. */
  readonly uid?: string;
  readonly parent?: ObjectRef;
  /** Any JSON that the step wants to find again. */
  readonly data?: Data;
  /** It is no object, so only its handler can remove it. */
  readonly handled?: true;
  /** The file that it came from, within its folder. */
  readonly file?: string;
  /** A digest of its last apply, by which one that would change nothing is left out. */
  readonly applied?: string | undefined;
  /** Of a Secret with generated keys: those that the plan gave, and that can be made again. */
  readonly givenKeys?: readonly string[];
  /** Fields that a task or a Job of the install has added with kubectl, and that are therefore no drift. */
  readonly accepted?: readonly string[] | undefined;
  /** Of a Secret or a ConfigMap: the data for whose sake it stays, once it is no longer wanted. */
  readonly belongsWith?: readonly (ObjectRef & { readonly uid?: string })[];
  /** Fingerprints of the lines in which it has had a secret. They add up from run to run. */
  readonly secretLines?: readonly string[];
}

export function refTo({ apiVersion, kind, name, namespace }: ObjectRef): ObjectRef {
  return { apiVersion, kind, name, ...(namespace && { namespace }) };
}

/** The kinds of Slipway's own handlers are in groups that no server serves. */
export function isObject({ handled, apiVersion }: RecordedResource): boolean {
  return !handled && !groupOf(apiVersion).endsWith('.slipway');
}
