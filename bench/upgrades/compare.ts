import type { KubeObject } from 'slipway/kube';
import { mismatches, type Mismatch } from '../../test/support/parity/differences.ts';
import { isHook, isOfRelease } from '../../test/support/parity/documents.ts';
import { normaliseObject } from '../../test/support/parity/normalise-object.ts';
import { maskRandom, Numbering, type Randomness } from '../../test/support/parity/random.ts';
import { isRunning } from './readers.ts';

/** Controllers number or hash a pod's template, and Slipway marks one that has had to roll. */
const OF_A_ROLLOUT = /^(pod-template-(hash|generation)|controller-revision-hash|slipway\/.*)$/;
const DATA = /^(PersistentVolumeClaim|CustomResourceDefinition)$/;

/** Where the objects of an upgraded install are not those of a fresh one. docs/measurements.md lists the exceptions. */
export function differences(
  upgraded: readonly KubeObject[],
  fresh: readonly KubeObject[],
  randomness: Randomness,
): string[] {
  const [ours, wanted] = [comparable(upgraded, randomness), comparable(fresh, randomness)];
  return [...new Set([...ours.keys(), ...wanted.keys()])].flatMap((id) => {
    const [one, other] = [ours.get(id), wanted.get(id)];
    if (one && other) return mismatches(one, other).map((mismatch) => `${id} ${describe(mismatch)}`);
    if (one) return DATA.test(one.kind) || isHookOnlyOf('upgrade', one) ? [] : `${id} is left over`;
    return other && isHookOnlyOf('install', other) ? [] : `${id} is missing`;
  });
}

/** The objects that were made, deleted or written to, a release's revisions among them. A new status does not count. */
export function changesBetween(before: readonly KubeObject[], after: readonly KubeObject[]): string[] {
  const statesOf = (objects: readonly KubeObject[]) =>
    new Map(
      objects
        .filter((one) => !isPassing(one))
        .map((one) => [idOf(one), JSON.stringify([one.metadata.uid, normaliseObject(one)])]),
    );
  const [was, is] = [statesOf(before), statesOf(after)];
  return [...new Set([...was.keys(), ...is.keys()])].filter((id) => was.get(id) !== is.get(id));
}

function comparable(objects: readonly KubeObject[], randomness: Randomness): Map<string, KubeObject> {
  const byId = new Map<string, KubeObject>();
  for (const live of objects.filter((one) => one.type !== 'helm.sh/release.v1' && !isPassing(one))) {
    const object = isRunning(live) && live.metadata.ownerReferences ? podOf(live) : normaliseObject(live);
    maskRandom(object, randomness, new Numbering());
    const text = JSON.stringify(object, (key, value) => (OF_A_ROLLOUT.test(key) ? undefined : value));
    const bare = withoutEmptyAnnotations(JSON.parse(randomness.maskNames(text)));
    let id = idOf(bare);
    while (byId.has(id)) id += "'";
    // A claim that a StatefulSet has made is data, so only its presence counts.
    const isData = bare.kind === 'PersistentVolumeClaim' && !isOfRelease(live) && !isHook(live);
    byId.set(id, isData ? { ...bare, metadata: { name: id }, spec: {} } : bare);
  }
  return byId;
}

/** A workload's pod, without its random name. Its annotations are compared in its template, where generated ones are known. */
function podOf(live: KubeObject): KubeObject {
  const { name, namespace, labels, ownerReferences: [owner] = [] } = live.metadata;
  const stem = owner?.kind === 'ReplicaSet' ? owner.name.replace(/-\w+$/, '') : owner?.name;
  const { apiVersion, kind, spec } = normaliseObject(live);
  return {
    apiVersion,
    kind,
    metadata: { name: owner?.kind === 'StatefulSet' ? name : `${stem}-*`, namespace, labels },
    spec,
  };
}

function withoutEmptyAnnotations(object: KubeObject): KubeObject {
  const { metadata } = (object.spec?.template ?? {}) as { metadata?: { annotations?: object } };
  if (metadata && Object.keys(metadata.annotations ?? {}).length === 0) delete metadata.annotations;
  return object;
}

/** A Job's pod, a CronJob's Job, and a Job with a time to live come and go by the clock. */
function isPassing(object: KubeObject): boolean {
  const { kind, metadata, spec } = object;
  if (kind === 'Job') return !!metadata.ownerReferences || spec?.ttlSecondsAfterFinished !== undefined;
  return kind === 'Pod' && !isRunning(object) && !!metadata.ownerReferences;
}

/** The chart itself asks for it in only one of the two. */
function isHookOnlyOf(operation: 'install' | 'upgrade', { metadata }: KubeObject): boolean {
  const events = metadata.annotations?.['helm.sh/hook'] ?? '';
  return events.includes(operation) && !events.includes(operation === 'install' ? 'upgrade' : 'install');
}

function idOf({ kind, metadata: { namespace, name } }: KubeObject): string {
  return [kind, namespace, name].filter(Boolean).join('/');
}

function describe({ path, helm: upgraded, slipway: fresh }: Mismatch): string {
  const [ours, wanted] = [upgraded, fresh].map((value) => (JSON.stringify(value) ?? 'nothing').slice(0, 160));
  return `${path.join('.')} is ${ours}, and afresh ${wanted}`;
}
