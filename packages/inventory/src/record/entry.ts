import { keyDigest, keyFingerprint } from '#core';
import type { ObjectRef } from '#kube';
import type { RecordedResource } from '../ownership/resource.ts';

export interface OutdatedPods {
  /** The ConfigMap or the Secret. */
  readonly object: ObjectRef;
  /** Their UIDs. */
  readonly pods: readonly string[];
}

/** What the record says of one step, beside its resources. This is format 2, and docs/record.md describes it. */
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
  /** Its result, if it runs `once` or can be undone. For an undo, its options too. */
  readonly memo?: string;
  readonly undo?: boolean;
  /** What the step carries from run to run, until one has succeeded. It is stored as a memo is. */
  readonly carried?: string;
  /** How many of the steps that use `carried` have got it. Where it is missing, there is no telling. */
  readonly delivery?: 'none' | 'some' | 'all';
  /** The install's key for digests, in the record and on pods. */
  readonly salt?: string;
  /** The pods that have read what has changed since, until they are replaced. */
  readonly outdated?: readonly OutdatedPods[];
  /** The charts that its uninstalled releases last ran, whose data may have been kept. */
  readonly charts?: readonly { readonly release: string; readonly name: string; readonly version: string }[];
  /** It has been taken down, and what it still has was kept. */
  readonly removed?: boolean;
  /** While it is `removed`: its undo has kept what it made, so `once` holds. `false`: it must run again in any case. */
  readonly resultStands?: boolean;
  /** While it is `removed`: it was turned off, and its undo has run to the end. */
  readonly undone?: boolean;
  /** The results of the steps behind its `when`, from a run in which that held. They are stored as a memo is. */
  readonly answers?: string;
  /** The entry stands for another cluster, which has a record of this install too. */
  readonly server?: string;
  /** That cluster's identity. An entry without one is known by its name and its server. */
  readonly cluster?: string;
}

export interface StoredEntry extends Entry {
  /** Its resources, in the order in which the step recorded them. */
  readonly holdings: readonly RecordedResource[];
}

/** The resource as it may be stored. */
export function withKeyedDigests(resource: RecordedResource, salt: string): RecordedResource {
  const { applied, secretLines } = resource;
  return {
    ...resource,
    ...(applied && { applied: keyDigest(applied, salt) }),
    ...(secretLines && { secretLines: secretLines.map((line) => keyFingerprint(line, salt)) }),
  };
}
