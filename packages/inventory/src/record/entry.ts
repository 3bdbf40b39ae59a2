import type { ObjectRef } from '#kube';
import type { RecordedResource } from '../ownership/resource.ts';

export interface OutdatedPods {
  /** The ConfigMap or the Secret. */
  readonly object: ObjectRef;
  /** Each is a pod's UID, and how often its containers had restarted. */
  readonly pods: readonly string[];
  /** They have it as a file, which the kubelet replaces. */
  readonly isRefreshed: boolean;
}

/** What the record says of one step, beside its resources. This is format 1, and docs/record.md describes it. */
export interface Entry {
  readonly step: string;
  readonly kind: string;
  readonly namespace: string;
  /** The namespaces that it had before, until `--prune` has cleared them. */
  readonly formerNamespaces?: readonly string[];
  /** The recorded steps that it needed, in any cluster, when it last ran. */
  readonly after: readonly string[];
  /** Fingerprints of the fields that it applied, in base64. */
  readonly fields?: string;
  /** Its options and result, if it runs `once` or can be undone. */
  readonly memo?: string;
  readonly undo?: boolean;
  /** What the step carries from run to run, until one has succeeded. It is stored as a memo is. */
  readonly carried?: string;
  /** How many of the steps that use `carried` have got it. Where it is missing, there is no telling. */
  readonly delivery?: 'none' | 'some' | 'all';
  /** The key of the digests that `restartOn` puts on pods. */
  readonly salt?: string;
  /** The pods that were running when the step changed what they read. */
  readonly outdated?: readonly OutdatedPods[];
  /** It has been taken down, and what it still has was kept. */
  readonly removed?: boolean;
  /** The entry stands for another cluster, which has a record of this install too. */
  readonly server?: string;
  /** That cluster's identity. An entry without one is known by its name and its server. */
  readonly cluster?: string;
}

export interface StoredEntry extends Entry {
  /** Format 1's name for its resources. They are in the order in which the step recorded them. */
  readonly holdings: readonly RecordedResource[];
}
