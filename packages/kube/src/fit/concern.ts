import type { KnownCause } from '../diagnosis/case/causes.ts';
import type { ClusterView } from './cluster-view.ts';
import type { Entry, Planned } from './planned.ts';

/** What every check looks at. */
export interface Scene {
  readonly planned: Planned;
  readonly view: ClusterView;
  /** No node is real, so what depends on one says nothing of the cluster that it stands for. */
  readonly isSandbox: boolean;
  /** A text is shortened for a sentence, which must not cut a secret in two. */
  scrub(this: void, text: string): string;
}

/** Looks for one way in which a concern may still go. It answers with a sentence that says so. */
export type Doubt = (entry: Entry, scene: Scene) => Promise<string | undefined> | string | undefined;

/** Something that would keep an object of the plan from working, as things are now. */
export interface Concern {
  readonly entry: Entry;
  readonly cause: KnownCause;
  /** The rest of a sentence that starts with the object. */
  readonly says: string;
  /** Default: that of the cause. */
  readonly hint?: string | undefined;
  readonly evidence?: readonly string[];
  /** Concerns of one step that share it are told once. */
  readonly key?: string;
  /** It is certain only if none of these holds. They are asked in turn, and may read the cluster. */
  readonly doubts: readonly (Doubt | string | false | undefined)[];
}
