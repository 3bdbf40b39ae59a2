import { isDeepStrictEqual } from 'node:util';
import { childOf, ignoreStatus, keyOf, refOf, satisfies, type KubeObject } from '#kube';
import { HELM_MANAGER } from '#helm';
import { digest, isOwn, isOwner, otherOwners, RELEASE_KIND, releaseOf } from '#inventory';
import { compareCrds } from './compare-crds.ts';
import type { CrdState, Holder } from './plan-crd.ts';
import type { KnownCrd, Release } from './release.ts';

/** What the record keeps of a CRD, by which a later run tells whose turn it is to change it. */
export type CrdMemory = Pick<KnownCrd, 'given' | 'settled'>;

interface Subject {
  readonly wanted: KubeObject;
  readonly live: KubeObject;
  readonly memory: CrdMemory | undefined;
}

/** Gathers the facts for `planCrd`. */
export async function crdStateOf(
  { wanted, live, memory }: Subject,
  adopt: boolean,
  release: Release,
): Promise<CrdState> {
  const isSame = memory?.given === digestOfCrd(wanted);
  return {
    ...(await compareCrds(live, wanted)),
    holder: await holderOf(live, adopt, release),
    writer: writerOf(live, release),
    since: isSame ? 'same' : memory?.settled === digestOfVersions(live) ? 'successor' : undefined,
  };
}

export async function holderOf(live: KubeObject, adopt: boolean, release: Release): Promise<Holder> {
  const { id, record, isPlanned } = release.context;
  const [entries, { install }] = [await record.peek(), record];
  const owners = otherOwners(install, live.metadata.annotations);
  const isOurs = isOwner(install, live) || isOwn(entries.find(refOf(live)), live, install);
  if (!isOurs && !adopt) return { is: 'foreign', owners };

  const steps = entries.stepsWith(refOf(live)).filter((step) => step !== id && isPlanned(step));
  const whole = releaseOf(live);
  const applier = steps.find((step) => {
    const releases = entries.resourcesOf(step).filter(({ kind }) => kind === RELEASE_KIND.kind);
    // A chart records its release only after its CRDs.
    const isChart = releases.length > 0 || entries.get(step)?.kind === entries.get(id)?.kind;
    return !isChart || releases.some((one) => whole && keyOf(one) === keyOf(whole));
  });
  if (applier !== undefined) return { is: 'applied', by: applier };
  return owners.length + steps.length > 0 ? { is: 'shared', with: [...owners, ...steps] } : { is: 'own' };
}

function writerOf(live: KubeObject, { ref, context }: Release): CrdState['writer'] {
  const whole = releaseOf(live);
  const managers = (live.metadata.managedFields ?? []).flatMap(({ manager = '', fieldsV1 }) =>
    childOf(childOf(fieldsV1, 'f:spec'), 'f:versions') ? manager : [],
  );
  const wasTemplate = whole && keyOf(whole) === keyOf(ref) && managers.includes(HELM_MANAGER);
  if (wasTemplate || managers.includes(context.record.install.manager)) return 'us';
  if (managers.some((manager) => /^kubectl-(edit|patch)$/.test(manager))) return 'editor';
  // An install that has left has given up its fields.
  return managers.every((manager) => manager.startsWith('slipway/')) ? 'peer' : 'other';
}

/** Whether the cluster has the chart's versions. A dry run fills in the server's defaults, where the text leaves a doubt. */
export async function hasVersionsOf(
  live: KubeObject,
  wanted: KubeObject,
  { context }: Release,
): Promise<boolean> {
  if (satisfies(live, { ...live, spec: { versions: wanted.spec?.versions } })) return true;
  const tried = await context.kube.apply(wanted, { dryRun: true, force: true }).catch(ignoreStatus(403, 422));
  return isDeepStrictEqual(tried?.spec?.versions, live.spec?.versions);
}

export function digestOfCrd(crd: KubeObject): string {
  return digest(JSON.stringify(crd), 8);
}

export function digestOfVersions({ spec }: KubeObject): string {
  return digest(JSON.stringify(spec?.versions ?? []), 8);
}
