import type { ObjectRef } from '../objects/object.ts';

/** An object, or a Helm release, that a step answers for. */
export interface Holding extends ObjectRef {
  /**
   * `made`: it carries the install's mark. `found`: it was there before, and is never deleted. `release` and
   * `hook`: Helm made it for `parent`. `claim`: the StatefulSet `parent` had it made.
   */
  readonly origin: 'made' | 'found' | 'release' | 'hook' | 'claim';
  /** Missing between the record's write and the change that it describes. */
  readonly uid?: string;
  readonly parent?: ObjectRef;
  /** Any JSON that the step wants to find again. */
  readonly data?: unknown;
}

/** What the record says of one step. This is format 1, and docs/record.md describes it. */
export interface Entry {
  readonly step: string;
  readonly kind: string;
  readonly namespace: string;
  /** The recorded steps that it needed, in any cluster, when it last ran. */
  readonly after: readonly string[];
  /** In the order in which the step came to hold them. */
  readonly holdings: readonly Holding[];
  /** Fingerprints of the fields that it applied, in base64. */
  readonly fields?: string;
  /** Its options and result, if it runs `once` or can be undone. */
  readonly memo?: string;
  readonly undo?: boolean;
  /** It has been taken down, and what it still holds was kept. */
  readonly removed?: boolean;
  /** The entry stands for another cluster, which holds a record of this install too. */
  readonly server?: string;
}

export function refTo({ apiVersion, kind, name, namespace }: ObjectRef): ObjectRef {
  return { apiVersion, kind, name, ...(namespace && { namespace }) };
}
