import type { RecordedResource, StepContext } from 'slipway/define';
import type { ObjectRef } from 'slipway/kube';
import { asGenerated, decode, type SecretOptions, type Values } from './keys.ts';
import type { Carried, Situation } from './rotation.ts';

/** What the record keeps of a Secret with generated keys. */
interface Notes {
  /** The keys that it has been seen with. */
  readonly keys?: readonly string[];
}

/** A Secret that this step has had under another name, namespace or id. */
interface Former {
  readonly resource: RecordedResource;
  /** The step's keys that were last in it. */
  readonly keys: readonly string[];
}

/** What the cluster and the record say of a step's keys. */
export interface History extends Situation {
  readonly secret: ObjectRef;
  readonly noted: readonly string[];
  readonly formers: readonly Former[];
}

export async function readHistory(options: SecretOptions, context: StepContext): Promise<History> {
  const { record, namespace } = context;
  const secret = { apiVersion: 'v1', kind: 'Secret', name: options.name ?? context.name, namespace };
  // The record comes first: another step may be making the Secret, and notes its keys only afterwards.
  const [known, steps] = [await record.find(secret), await record.earlier()];
  const stored = await dataOf(secret, context);

  const absent = Object.keys(options.keys).filter(
    (key) => asGenerated(options.keys[key]).generate !== undefined && !Object.hasOwn(stored ?? {}, key),
  );
  const missing = new Map<string, string | undefined>();
  for (const key of absent) if (known && hasHad(known, key, stored)) missing.set(key, undefined);

  const isOwn = ({ kind, name, namespace }: ObjectRef) =>
    kind === 'Secret' && name === secret.name && namespace === secret.namespace;
  const formers: Former[] = [];
  for (const resource of steps.flatMap(({ resources }) => resources)) {
    if (absent.length === 0 || resource.kind !== 'Secret' || isOwn(resource)) continue;
    const data = await dataOf(resource, context);
    const keys = absent.filter(
      (key) => !missing.has(key) && !resource.givenKeys?.includes(key) && hasHad(resource, key, data),
    );
    for (const key of keys) missing.set(key, data?.[key]);
    if (keys.length > 0) formers.push({ resource, keys });
  }

  // What is in another step or another namespace goes only with --prune.
  const isPruned = ({ resource }: Former) =>
    context.prune || (resource.namespace === namespace && steps[0]?.resources.includes(resource));
  const isRelated = (resource: RecordedResource) =>
    isOwn(resource) || formers.some((former) => former.resource === resource);
  const carrier = steps.find(
    ({ carried, resources }) => Object.keys(carried).length > 0 && resources.some(isRelated),
  );
  const carried = (carrier?.carried ?? {}) as Carried;
  for (const [key, old] of Object.entries(carried))
    for (const value of [old].flat()) context.conceal(decode({ [key]: value }));
  return {
    secret,
    stored,
    missing: Object.fromEntries(missing),
    purged: context.purge ? formers.filter(isPruned).flatMap(({ keys }) => keys) : [],
    carried,
    delivery: carrier?.delivery ?? 'none',
    noted: notesOf(known).keys ?? [],
    formers,
    isInherited: carrier !== undefined && carrier.id !== context.id,
  };
}

/** Notes the keys that the Secret now has, so that a later run misses one that is deleted. */
export async function noteKeys(
  { secret, stored = {}, noted, formers }: History,
  landed: Values,
  { record }: StepContext,
): Promise<void> {
  const resource = await record.find(secret);
  if (!resource) return;
  // Those that are missing still may be another step's.
  const keys = new Set([...noted.filter((key) => !Object.hasOwn(stored, key)), ...Object.keys(landed)]);
  await record.add([{ ...resource, data: { keys: [...keys].toSorted() } satisfies Notes }]);
  const replaced = formers.map(({ resource: former, keys: gone }) => ({
    ...former,
    data: { keys: (notesOf(former).keys ?? []).filter((key) => !gone.includes(key)) } satisfies Notes,
  }));
  if (replaced.length > 0) await record.add(replaced, { dropped: true });
}

function hasHad(resource: RecordedResource, key: string, data: Values | undefined): boolean {
  const { keys } = notesOf(resource);
  if (keys) return keys.includes(key);
  // Without a UID, a run was killed before it made the Secret.
  const hasExisted = resource.uid !== undefined || resource.origin === 'found';
  const mayBeGenerated = resource.givenKeys !== undefined && !resource.givenKeys.includes(key);
  return hasExisted && mayBeGenerated && (data === undefined || Object.hasOwn(data, key));
}

function notesOf(resource: RecordedResource | undefined): Notes {
  return resource?.data ?? {};
}

export async function dataOf(
  { name, namespace }: Pick<ObjectRef, 'name' | 'namespace'>,
  { kube }: StepContext,
): Promise<Values | undefined> {
  const live = await kube.get(`secret/${name}`, { namespace });
  return live && !live.metadata.deletionTimestamp ? (live.data ?? {}) : undefined;
}
