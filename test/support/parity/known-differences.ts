import { isMap, type Mismatch } from './differences.ts';
import { isHook, isOfRelease } from './documents.ts';
import type { Stage } from './scenario.ts';
import type { Snapshot } from './snapshot.ts';
import { OWN_OBJECTS } from './timeline.ts';

/** A mismatch, with what is known of the stage after which it was seen. */
export interface Sighted extends Mismatch {
  readonly stage: Stage;
  readonly snapshots: { readonly helm: Snapshot; readonly slipway: Snapshot };
  /** What Slipway has reported as kept, up to this stage. */
  readonly kept: readonly string[];
  /** The objects that Helm has lost track of, since an upgrade has failed. */
  readonly forgotten: readonly string[];
  /** After such a failure: the objects as Helm's deployed revision has them. */
  readonly declared: Readonly<Record<string, unknown>>;
}

interface KnownDifference {
  readonly name: string;
  readonly reason: string;
  readonly matches: (difference: Sighted) => boolean;
}

const DATA = /^(PersistentVolume|PersistentVolumeClaim|Secret|CustomResourceDefinition|Namespace)\//;

/** Where Slipway differs from Helm on purpose. Any other difference is a fault. */
export const KNOWN_DIFFERENCES: readonly KnownDifference[] = [
  {
    name: 'apply method',
    reason: 'Slipway applies on the server with either Helm, and the revision says so.',
    matches: ({ path, slipway }) => inRelease(path, 'apply_method') && slipway === 'ssa',
  },
  {
    name: 'labels of the release',
    reason: 'They say which install owns the release, and which revisions Slipway has made.',
    matches: ({ path, helm }) =>
      inRelease(path, 'secret', 'labels') &&
      helm === undefined &&
      /^([\w-]+\.)*slipway\//.test(path[4] ?? ''),
  },
  {
    name: 'text of a failure',
    reason: "A failed revision is described with Slipway's own error, which names the cause.",
    matches: ({ path, helm, slipway }) =>
      inRelease(path, 'info', 'description') && /\bfailed\b/.test(String(helm)) && Boolean(slipway),
  },
  {
    name: 'generated values stay',
    reason: 'A password or a key that is drawn anew locks an app out of its data.',
    matches: ({ helm, slipway }) => drawOf(slipway) < drawOf(helm),
  },
  {
    name: 'data is kept',
    reason: 'Only --purge deletes a claim, the Secrets that belong with it, a CRD or a namespace.',
    matches: ({ path: [part, id = ''], helm, path, kept }) =>
      part === 'objects' && path.length === 2 && helm === undefined && DATA.test(id) && kept.includes(id),
  },
  {
    name: 'manager of crds/',
    reason:
      'Slipway applies these CRDs under its own field manager. Helm never updates them, so nothing conflicts.',
    matches: ({ path: [part, id = '', , field], snapshots }) =>
      part === 'objects' &&
      id.startsWith('CustomResourceDefinition/') &&
      field === 'managers' &&
      !isOfRelease(snapshots.helm.objects[id]),
  },
  {
    name: 'a failed upgrade leaves nothing behind',
    reason:
      'Helm looks at one revision only, and so forgets what a failed one has written. Slipway undoes that.',
    matches: (difference) =>
      explainedBy(removedLeftovers(difference), difference) || isAsDeclared(difference),
  },
  {
    name: "hooks' objects are removed",
    reason: 'Helm leaves them behind for ever. After down, nothing is left but data.',
    matches: (difference) => explainedBy(removedHooks(difference), difference),
  },
];

function removedLeftovers({ forgotten, snapshots }: Sighted): string[] {
  return forgotten.filter((id) => !(id in snapshots.slipway.objects));
}

function removedHooks({ stage, snapshots }: Sighted): string[] {
  if (stage.action !== 'uninstall' || stage.by !== 'slipway') return [];
  return Object.entries(snapshots.helm.objects)
    .filter(([id, object]) => isHook(object) && !(id in snapshots.slipway.objects))
    .map(([id]) => id);
}

/** The difference is one of these objects, or a timeline that has only the intended deletions more. */
function explainedBy(removed: readonly string[], difference: Sighted): boolean {
  const { path, helm, slipway } = difference;
  if (path[0] === 'objects') return path.length === 2 && removed.includes(path[1] ?? '');
  if (path[0] !== 'timeline' || removed.length === 0) return false;
  const all = String(slipway).split('\n');
  const last = new Set(removedHooks(difference).map((id) => all.lastIndexOf(`deleted ${id}`)));
  const lines = all.filter((_line, index) => !last.has(index));
  const spare = removedLeftovers(difference).length > 0 ? OWN_OBJECTS : undefined;
  return (
    lines.join('\n') === helm ||
    lines.some((line, index) => line === spare && lines.toSpliced(index, 1).join('\n') === helm)
  );
}

/** Helm 3 patches a custom resource from one manifest to the next, and never looks at its live value. */
function isAsDeclared({ path: [part, ...place], slipway, declared }: Sighted): boolean {
  const wanted = place.reduce<unknown>((value, key) => (isMap(value) ? value[key] : undefined), declared);
  return part === 'objects' && wanted !== undefined && wanted === slipway;
}

function inRelease(path: readonly string[], ...fields: string[]): boolean {
  return path[0] === 'releases' && fields.every((field, index) => path[index + 2] === field);
}

/** How many values a random field has had. Anything else gives NaN, which is neither less nor more. */
function drawOf(value: unknown): number {
  return Number(/^<random (\d+)>$/.exec(typeof value === 'string' ? value : '')?.[1]);
}
