import { isSlipwayError } from '#core';
import type { Kube } from '../client/kube.ts';
import { keyOf, refOf, type KubeObject } from '../objects/object.ts';
import { asRoot, describeLocation, narrowings, prunedFields, type Schema } from './crd-schema.ts';
import { childOf, counterpart, locate, type Location } from './field-path.ts';
import { fieldsOf } from './managed-fields.ts';
import type { Erasure } from './refusal.ts';

interface Version {
  readonly name: string;
  readonly served?: boolean;
  readonly storage?: boolean;
  readonly schema?: { readonly openAPIV3Schema?: Schema };
}

interface Definition {
  readonly group: string;
  readonly names: { readonly kind: string };
  readonly versions?: readonly Version[];
  readonly conversion?: { readonly strategy?: string };
  readonly preserveUnknownFields?: boolean;
}

/** One way in which a new CRD keeps less than the old one. */
export type Narrowing = {
  /** The version in which to read the resources, if any is served. */
  readonly readAs: string | undefined;
} & ({ readonly version: string } | { readonly old: Schema; readonly next: Schema });

/** What is applied together with a CRD, and which field managers stand for the step. */
export interface Beside {
  readonly objects: readonly KubeObject[];
  readonly isOurs: (manager: string) => boolean;
}

/** What replacing the CRD `live` would erase. It lists the resources only where the new one keeps less. */
export async function findErasure(
  kube: Kube,
  live: KubeObject,
  desired: KubeObject,
  beside: Beside,
): Promise<Erasure | undefined> {
  const narrowed = narrowingsOf(live, desired);
  const stored = new Map<string | undefined, KubeObject[] | string>();
  for (const version of new Set(narrowed.map(({ readAs }) => readAs))) {
    const { group, names } = definitionOf(live);
    const list = () =>
      kube.quietly().list({ apiVersion: `${group}/${version}`, kind: names.kind }, { allNamespaces: true });
    const explain = (error: unknown) => {
      if (!isSlipwayError(error) || /^(ABORTED|TIMEOUT|UNREACHABLE)$/.test(error.code)) throw error;
      return error.message;
    };
    stored.set(version, version ? await list().catch(explain) : 'it serves no version');
  }
  return erasureOf(narrowed, stored, beside);
}

export function narrowingsOf(live: KubeObject, desired: KubeObject): Narrowing[] {
  const [was, is] = [definitionOf(live), definitionOf(desired)];
  const [olds = [], nexts] = [was.versions, is.versions];
  // The server says what is wrong with such a CRD.
  if (!Array.isArray(nexts) || nexts.length === 0 || is.preserveUnknownFields) return [];
  const versions = (nexts as readonly Version[]).filter(Boolean);
  const served = olds.filter((one) => one.served);
  const main = served.find(({ storage }) => storage) ?? served[0];
  const hasWebhook = (is.conversion ?? was.conversion)?.strategy === 'Webhook';

  const pairs = olds.flatMap((old) =>
    versions
      // Without a webhook, a resource is stored as it is, under the schema of whichever version is for storage.
      .filter((next) =>
        next.name === old.name ? old.served || old.storage : old.storage && next.storage && !hasWebhook,
      )
      .map((next) => ({
        readAs: (old.served ? old : main)?.name,
        old: asRoot(was.preserveUnknownFields ? undefined : old.schema?.openAPIV3Schema),
        next: asRoot(next.schema?.openAPIV3Schema),
      })),
  );
  const isDropped = (name: string) => {
    const next = versions.find((one) => one.name === name);
    return !next || (served.length > 0 && !versions.some((one) => one.served));
  };
  const storedVersions = (childOf(live.status, 'storedVersions') ?? []) as string[];
  return [
    ...storedVersions.filter(isDropped).map((version) => ({ readAs: main?.name, version })),
    ...pairs.filter(({ old, next }) => narrowings(old, next).length > 0),
  ];
}

/** `stored`: the resources by the version that they were read in, or why they could not be. */
export function erasureOf(
  narrowed: readonly Narrowing[],
  stored: ReadonlyMap<string | undefined, readonly KubeObject[] | string>,
  { objects, isOurs }: Beside,
): Erasure | undefined {
  const [fields, versions, users] = [new Set<string>(), new Set<string>(), new Map<string, KubeObject>()];
  let unlisted: string | undefined;
  const planned = new Map(narrowed.length > 0 ? objects.map((one) => [keyOf(refOf(one)), one]) : []);
  for (const narrowing of narrowed) {
    const resources = stored.get(narrowing.readAs) ?? [];
    if (typeof resources === 'string') {
      unlisted = resources;
      if ('version' in narrowing) versions.add(narrowing.version);
      else for (const at of narrowings(narrowing.old, narrowing.next)) fields.add(describeLocation(at));
      continue;
    }
    for (const resource of resources) {
      const key = keyOf(refOf(resource));
      if ('version' in narrowing) {
        versions.add(narrowing.version);
        users.set(key, resource);
        continue;
      }
      for (const at of prunedFields(resource, narrowing.old, narrowing.next)) {
        if (isGivenUp(resource, at, planned.get(key), isOurs)) continue;
        fields.add(describeLocation(at));
        users.set(key, resource);
      }
    }
  }
  if (fields.size + versions.size === 0) return undefined;
  return {
    fields: [...fields],
    versions: [...versions],
    users: [...users.values()].map(refOf),
    ...(unlisted !== undefined && { unlisted }),
  };
}

function definitionOf({ spec }: KubeObject): Definition {
  return (spec ?? {}) as unknown as Definition;
}

/** Whether only the plan has set a field, and now applies that resource without it. */
function isGivenUp(
  resource: KubeObject,
  at: Location,
  planned: KubeObject | undefined,
  isOurs: Beside['isOurs'],
) {
  if (!planned || counterpart(resource, at, planned) !== undefined) return false;
  const overlaps = (other: Location) => other.every((key, index) => index >= at.length || key === at[index]);
  const setters = (resource.metadata.managedFields ?? []).filter((entry) =>
    fieldsOf(entry).some((field) => locate(resource, field).some(overlaps)),
  );
  return setters.length > 0 && setters.every(({ manager = '' }) => isOurs(manager));
}
