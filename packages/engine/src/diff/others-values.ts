import { isPlainObject, MASK, Secrets, type Change } from '#core';
import { ignoreStatus, isCrd, isSecret, keyOf, type KubeObject, type ObjectRef } from '#kube';
import { otherOwners, RELEASE_KIND, releaseOf } from '#inventory';
import { historyOf } from '#helm';
import type { FullContext } from '../step/full-context.ts';
import { refIn } from './proposal.ts';

// Only an install's own record says which of its values are secret, and another install may not read that.

/** `isOthers`: another install has a share in the live object. */
export type OwnedChange = Change & { readonly isOthers?: boolean };

/** The fields that say what a thing is and how it is wired, and that whoever lists objects sees anyway. */
const PLAIN_FIELD =
  /^(apiVersion|kind|name|namespace|uid|image|type|protocol|mountPath|labels|selector|matchLabels|cpu|memory|storage|finalizers|accessModes|port|meta\.helm\.sh\/.*|helm\.sh\/.*|.*installs\.slipway\/.*|[a-z]+(Policy|Port|Mode|Seconds)|(service|secret|claim|serviceAccount|storageClass|scheduler)Name)$/;
const SHORTEST_HIDDEN = 4;

/** Marks the changes to what another install has applied, or has installed with a chart. */
export async function markOthers<One extends Change>(
  changes: readonly One[],
  context: FullContext,
): Promise<(One & OwnedChange)[]> {
  const shared = new Map<string, Promise<boolean>>();
  const isShared = (release: ObjectRef) => {
    const answer = shared.get(keyOf(release)) ?? hasOtherOwners(release, context);
    shared.set(keyOf(release), answer);
    return answer;
  };
  const changed = changes.filter(({ action, before }) => action !== 'unchanged' && refIn(before));
  // A hook does not say whose it is.
  const own = changed
    .map(({ before }) => refIn(before))
    .find((ref) => ref?.apiVersion === RELEASE_KIND.apiVersion);
  const marked = new Set<One>();
  for (const change of changed) {
    const live = change.before as KubeObject;
    const release = releaseOf(live) ?? (live.metadata.annotations?.['helm.sh/hook'] ? own : undefined);
    const owners = otherOwners(context.record.install, live.metadata.annotations);
    if (owners.length > 0 || (release && (await isShared(release)))) marked.add(change);
  }
  return changes.map((change) => (marked.has(change) ? { ...change, isOthers: true } : change));
}

async function hasOtherOwners(release: ObjectRef, { kube, record }: FullContext): Promise<boolean> {
  const history = await historyOf(kube, release, { metadataOnly: true }).catch(ignoreStatus(400, 403));
  return !history || otherOwners(record.install, history.at(-1)?.labels).length > 0;
}

/** Hides the values that the live object has. Those that this install would put in their place still show. */
export function hideOthersValues(change: Change): Change {
  const { before, after, note, refusal } = change;
  if (!before || isCrd(before as KubeObject)) return change;
  const [old, next] = [linesIn(before), linesIn(after)];
  const hide = (content: object) =>
    mapValues(content, (line) =>
      !old.has(line) ? line : next.has(line) ? MASK : `${MASK} (before)`,
    ) as object;
  // The server's refusal may quote the merged object.
  const quoted = new Secrets();
  quoted.addDerived([...old]);
  return {
    ...change,
    before: hide(before),
    ...(after && { after: hide(after) }),
    ...(note && { note: quoted.scrub(note) }),
    ...(refusal && { refusal: { ...refusal, message: quoted.scrub(refusal.message) } }),
  };
}

function linesIn(content: object | undefined): Set<string> {
  const lines = new Set<string>();
  mapValues(content, (line) => {
    lines.add(line);
    return line;
  });
  return lines;
}

/** Passes each line of each value that may be a secret through `replace`. A Secret's data has its own masks. */
function mapValues(content: object | undefined, replace: (line: string) => string): unknown {
  const keepsData = content !== undefined && isSecret(content as KubeObject);
  const visit = (value: unknown, depth: number, isData: boolean): unknown => {
    if (Array.isArray(value)) return value.map((item) => visit(item, depth + 1, isData));
    if (isPlainObject(value)) {
      const fields = Object.entries(value).map(([key, part]) => {
        const holdsData = depth === 0 && /^(data|binaryData|stringData)$/.test(key);
        const stays = holdsData ? keepsData : !isData && isPlain(key, part);
        return [key, stays ? part : visit(part, depth + 1, isData || holdsData)];
      });
      return Object.fromEntries(fields);
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const text = `${value}`.replaceAll(/[^\n]+/g, (line) =>
      line.trim().length < SHORTEST_HIDDEN ? line : replace(line),
    );
    return text === `${value}` ? value : text;
  };
  return visit(content, 0, false);
}

/** A custom resource may have anything under such a name, so no other map or list counts. */
function isPlain(key: string, value: unknown): boolean {
  if (!PLAIN_FIELD.test(key)) return false;
  return typeof value !== 'object' || /^(labels|selector|matchLabels|finalizers|accessModes)$/.test(key);
}
