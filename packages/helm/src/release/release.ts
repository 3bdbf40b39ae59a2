import { keyOf, type Kube, type ObjectRef } from '#kube';
import { digest, otherOwners, RELEASE_KIND, type RecordedResource } from '#inventory';
import { fullContext, type FullContext, type StepContext } from '#engine';
import { Helm } from '../program/helm.ts';
import { historyOf, type Revision } from './storage.ts';

/** Says which install made a revision. A later one inherits its labels, so this one names its number too. */
const AUTHOR = 'slipway/by';

/** One of a chart's CRDs, as the last run left it. */
export interface KnownCrd {
  readonly name: string;
  readonly stamp: string;
  /** It is not as the chart has it. */
  readonly differs?: true;
}

/** What the record keeps of a release. */
export interface Notes {
  /** Of all that the revision was made from. */
  readonly digest?: string;
  /** The revision is known by its number until Helm has made it, and then by its time, which no later install shares. */
  readonly revision?: number;
  readonly deployedAt?: string;
  readonly hasCrds?: boolean;
  readonly crds?: readonly KnownCrd[] | undefined;
  /** The revision that is being made to repair the one of `deployedAt`. */
  readonly repair?: number;
  /** With a `transform`: the objects as the chart rendered them, and the digest of what it made of those. Objects with secrets are `sealed`. */
  readonly transformed?: {
    readonly from: readonly object[];
    readonly sealed?: string;
    readonly digest: string;
  };
  /** What is under way that Helm cannot label: an uninstall, or the revision that a rollback makes. */
  readonly underWay?: 'uninstall' | number;
}

/** One release in one namespace, as one install sees it. */
export class Release {
  readonly name: string;
  readonly ref: ObjectRef;
  readonly helm: Helm;
  readonly context: FullContext;
  /** The hooks that did not exist when this run first looked. An earlier attempt of this run has made them. */
  readonly newHooks = new Set<string>();

  constructor(name: string, context: StepContext, namespace = context.namespace) {
    this.name = name;
    this.ref = { ...RELEASE_KIND, name, namespace };
    this.context = fullContext(context);
    this.helm = new Helm(this.context, namespace);
  }

  history(): Promise<Revision[]> {
    return historyOf(this.context.kube, this.ref.namespace, { name: this.name });
  }

  async revision(number: number, kube: Kube): Promise<Revision | undefined> {
    return (await historyOf(kube, this.ref.namespace, { name: this.name, version: String(number) }))[0];
  }

  async notes(): Promise<Notes> {
    return (await this.context.record.find(this.ref))?.data ?? {};
  }

  /** What the step has recorded for the release. */
  async parts(): Promise<RecordedResource[]> {
    const resources = (await this.context.record.open()).entries.resourcesOf(this.context.id);
    return resources.filter(({ parent }) => parent && keyOf(parent) === keyOf(this.ref));
  }

  resource(isOwn: boolean, notes: Notes): RecordedResource {
    return { ...this.ref, origin: isOwn ? 'made' : 'found', data: notes };
  }

  /** The label by which the release is this install's to delete. Upgrades inherit it, and a new install does not. */
  get ownerLabel(): Record<string, string> {
    const { annotation, name } = this.context.record.install;
    return { [annotation]: name };
  }

  isOwned({ labels }: Revision): boolean {
    return this.context.record.install.annotation in labels;
  }

  otherOwners({ labels }: Revision): string[] {
    return otherOwners(this.context.record.install, labels);
  }

  labelsFor(revision: number, isOwn: boolean): string {
    const labels = { [AUTHOR]: this.#signature(revision), ...(isOwn && this.ownerLabel) };
    return `--labels=${Object.entries(labels)
      .map((pair) => pair.join('='))
      .join(',')}`;
  }

  isAuthorOf({ labels, number }: Revision): boolean {
    return labels[AUTHOR] === this.#signature(number);
  }

  /** Whether any install of Slipway has made this revision, or one that it descends from. */
  isSlipways({ labels }: Revision): boolean {
    return AUTHOR in labels;
  }

  #signature(revision: number): string {
    return `${digest(this.context.record.install.annotation, 8)}.${revision}`;
  }
}
