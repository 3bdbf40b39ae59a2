import { keyOf, refOf, type KubeObject, type ObjectRef, type SourcedObject } from '#kube';
import { historyOf, type NotedReads, type Revision } from '#helm';
import { digest, orphanOf, otherOwners, RELEASE_KIND, type RecordedResource } from '#inventory';
import { place } from '../objects/propose.ts';
import type { FullContext } from '../step/full-context.ts';

/** One of a chart's CRDs, as the last run left it. */
export interface KnownCrd {
  readonly name: string;
  readonly stamp: string;
  /** The digest of the chart's. */
  readonly given?: string;
  /** The digest of the cluster's versions, if they were the chart's. */
  readonly settled?: string | undefined;
}

/** What the record keeps of a release. */
export interface Notes {
  /** Of all that the revision was made from. */
  readonly digest?: string | undefined;
  /** The revision is known by its number until it is deployed, and then by its time, which no later install shares. */
  readonly revision?: number;
  readonly deployedAt?: string | undefined;
  readonly hasCrds?: boolean | undefined;
  readonly crds?: readonly KnownCrd[] | undefined;
  /** Digests of the files in `crds/`: of all, and of those that the values have left on. */
  readonly crdFiles?: readonly [all: string, enabled: string] | undefined;
  /** Its values have passed the check for misspelt names. */
  readonly isSpeltRight?: boolean;
  /** What the rendering has read from the cluster. */
  readonly reads?: NotedReads | undefined;
  /** The revision that is being made to repair the one of `deployedAt`. */
  readonly repair?: number;
  /** With a `transform`: the objects as the chart rendered them, and the digest of what it made of those. Objects with secrets are `sealed`. */
  readonly transformed?:
    | { readonly from: readonly object[]; readonly sealed?: string; readonly digest: string }
    | undefined;
  /** What is under way that no label shows: an uninstall, or the revision that a rollback makes. */
  readonly underWay?: 'uninstall' | number;
}

/** One release in one namespace, as one install sees it. */
export class Release {
  /** Says which install made a revision. A later one inherits its labels, so this one names its number too. */
  static readonly AUTHOR = 'slipway/by';
  readonly name: string;
  readonly ref: ObjectRef;
  readonly context: FullContext;

  constructor(name: string, context: FullContext, namespace = context.namespace) {
    this.name = name;
    this.ref = { ...RELEASE_KIND, name, namespace };
    this.context = context;
  }

  history(options?: { metadataOnly: boolean }): Promise<Revision[]> {
    return historyOf(this.context.kube, this.ref, options);
  }

  async notes(): Promise<Notes> {
    return (await this.context.record.find(this.ref))?.data ?? {};
  }

  /** What the step has recorded for the release. */
  async parts(): Promise<RecordedResource[]> {
    const resources = (await this.context.record.peek()).resourcesOf(this.context.id);
    return resources.filter(({ parent }) => parent && keyOf(parent) === keyOf(this.ref));
  }

  /** Gives each object the namespace that it lands in, and learns its secrets. */
  async place<Item extends SourcedObject>(items: readonly Item[]): Promise<Item[]> {
    const placed = await place(items, { ...this.context, namespace: this.ref.namespace ?? '' });
    for (const { object } of placed) this.context.masking.notice(object);
    return items.map((item, index) => ({ ...item, object: placed[index]?.object ?? item.object }));
  }

  resource(isOwn: boolean, notes: Notes): RecordedResource {
    return { ...this.ref, origin: isOwn ? 'made' : 'found', data: notes };
  }

  /** The label by which the release is this install's to delete. Upgrades inherit it, and a new install does not. */
  get ownerLabel(): Record<string, string> {
    const { annotation, name } = this.context.record.install;
    return { [annotation]: name };
  }

  /** The key of the label that says that this install has orphaned the release. Helm's upgrades inherit it. */
  get orphanLabel(): string {
    return this.context.record.install.annotation.replace('installs.slipway/', 'orphaned.slipway/');
  }

  /** The labels that a take-over removes from an orphaned release. */
  get orphanLabels(): string[] {
    return [this.orphanLabel, orphanOf(this.context.record.install).annotation];
  }

  isOwned({ labels }: Revision): boolean {
    return this.context.record.install.annotation in labels;
  }

  otherOwners({ labels }: Revision): string[] {
    return otherOwners(this.context.record.install, labels);
  }

  labelsFor(revision: number, isOwn: boolean): Record<string, string> {
    return { [Release.AUTHOR]: this.#signature(revision), ...(isOwn && this.ownerLabel) };
  }

  isAuthorOf({ labels, number }: Revision): boolean {
    return labels[Release.AUTHOR] === this.#signature(number);
  }

  /** Whether any install of Slipway has made this revision, or one that it descends from. */
  isSlipways({ labels }: Revision): boolean {
    return Release.AUTHOR in labels || this.orphanLabel in labels;
  }

  #signature(revision: number): string {
    return `${digest(this.context.record.install.annotation, 8)}.${revision}`;
  }
}

export function keyOfObject(object: KubeObject): string {
  return keyOf(refOf(object));
}
