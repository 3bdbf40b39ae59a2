import { forAuthor, isPlainObject, SlipwayError } from '#core';
import { containersOf, mapsIn } from '../objects/containers.ts';
import { groupKind, type KubeObject } from '../objects/object.ts';
import { childOf, nameOf } from './field-path.ts';

// Ports are merged by number, and must differ in name. So one that another field manager owns stays where it is
// when the plan gives it a new number, and the server refuses the two together.

type Port = Record<string, unknown>;
type Entry = NonNullable<KubeObject['metadata']['managedFields']>[number];

/** How the server refuses such a pair. */
export const PORT_CLASH = /ports\[\d+\]\.(name: (Duplicate|Required) value|nodePort: Duplicate value)/;

/** A live port that must go, for one that is wanted. */
export interface MovedPort {
  readonly from: Port;
  readonly to: Port;
  /** The list that it is in, and its own place, as `managedFields` spells them. */
  readonly list: readonly string[];
  readonly key: string;
}

export function movedPorts(live: KubeObject, desired: KubeObject): MovedPort[] {
  const isService = groupKind(desired) === 'Service';
  const clash = (a: Port, b: Port) =>
    (nameOf(a) && a.name === b.name) ||
    (isService && (!a.name || !b.name || (a.nodePort && a.nodePort === b.nodePort)));
  return holdersIn(live).flatMap(({ list, holder }) => {
    const wanted = mapsIn(holderAt(desired, list)?.ports);
    const ports = mapsIn(holder.ports);
    const isIn = (others: Port[], port: Port) => others.some((other) => keyOf(other) === keyOf(port));
    const merged = (port: Port) => ({ ...ports.find((other) => keyOf(other) === keyOf(port)), ...port });
    return ports.flatMap((from) => {
      const to = isIn(wanted, from) ? undefined : wanted.find((port) => clash(from, merged(port)));
      return to ? [{ from, to, list, key: keyOf(from) }] : [];
    });
  });
}

/** A copy of `object` whose lists with a moved port are as `live` has them. The server accepts that. */
export function withLivePorts(object: KubeObject, live: KubeObject, moved: readonly MovedPort[]): KubeObject {
  const copy = structuredClone(object);
  for (const { list } of moved)
    Object.assign(holderAt(copy, list) ?? {}, { ports: holderAt(live, list)?.ports });
  return copy;
}

/** A copy of `live` as it will be once the ports have moved, and `desired` has been applied to their lists. */
export function withMovedPorts(
  live: KubeObject,
  desired: KubeObject,
  moved: readonly MovedPort[],
): KubeObject {
  const copy = structuredClone(live);
  for (const { list, holder } of holdersIn(copy)) {
    const gone = moved.filter((one) => one.list.join() === list.join());
    if (gone.length === 0) continue;
    const ports = new Map(mapsIn(holder.ports).map((port) => [keyOf(port), port]));
    for (const { key } of gone) ports.delete(key);
    for (const port of mapsIn(holderAt(desired, list)?.ports)) {
      const { nodePort } = gone.find(({ to }) => keyOf(to) === keyOf(port))?.from ?? {};
      const defaults = { protocol: 'TCP', ...('port' in port && { targetPort: port.port }) };
      ports.set(keyOf(port), {
        ...defaults,
        ...(!!nodePort && { nodePort }),
        ...ports.get(keyOf(port)),
        ...port,
      });
    }
    holder.ports = [...ports.values()];
  }
  return copy;
}

export function managersOfPort({ metadata }: KubeObject, { list, key }: MovedPort): string[] {
  return (metadata.managedFields ?? []).flatMap(({ manager = '', fieldsV1 }) =>
    [...list, key].reduce(childOf, fieldsV1) === undefined ? [] : [manager],
  );
}

/** The `managedFields` in which these ports are `manager`'s alone, so that its next apply removes them. */
export function withPortsOwned(live: KubeObject, moved: readonly MovedPort[], manager: string): Entry[] {
  const entries = structuredClone(live.metadata.managedFields ?? []);
  const fresh = { manager, operation: 'Apply', apiVersion: live.apiVersion, fieldsType: 'FieldsV1' };
  const ours: Entry =
    entries.find((one) => one.manager === manager && one.operation === 'Apply' && !one.subresource) ?? fresh;
  const others = entries.filter((entry) => entry !== ours);
  for (const { list, key } of moved) {
    for (const entry of others) entry.fieldsV1 = without(entry.fieldsV1, [...list, key]) ?? {};
    ours.fieldsV1 = including(ours.fieldsV1, [...list, key]);
  }
  return [...others, ours];
}

export function portConflict({ from, to }: MovedPort, manager: string): SlipwayError {
  const port = nameOf(from) ? `the port "${nameOf(from)}"` : 'a port with no name';
  return new SlipwayError(
    'CONFLICT',
    `the field manager "${manager}" has ${port} at ${numberOf(from)}, which cannot stay beside the plan's at ${numberOf(to)}. ${forAuthor('Set "force: true" to replace it.')}`,
  );
}

function holdersIn(object: KubeObject): { list: string[]; holder: Record<string, unknown> }[] {
  if (groupKind(object) === 'Service')
    return isPlainObject(object.spec) ? [{ list: ['f:spec', 'f:ports'], holder: object.spec }] : [];
  return containersOf(object).map(({ list, name, fields }) => ({
    list: [...list.map((key) => `f:${key}`), `k:${JSON.stringify({ name })}`, 'f:ports'],
    holder: fields,
  }));
}

function holderAt(object: KubeObject, list: readonly string[]) {
  return holdersIn(object).find((one) => one.list.join() === list.join())?.holder;
}

function keyOf({ port, containerPort, protocol }: Port): string {
  return `k:${JSON.stringify({ containerPort, port, protocol: protocol ?? 'TCP' })}`;
}

function numberOf({ port, containerPort }: Port): string {
  return JSON.stringify(port ?? containerPort);
}

/** An empty map would say that its field is owned, so it goes with its last child. */
function without(tree: unknown, [key, ...rest]: readonly string[]): object | undefined {
  if (key === undefined || !isPlainObject(tree)) return undefined;
  if (!(key in tree)) return tree;
  const { [key]: child, ...others } = tree;
  const left = without(child, rest);
  const result = left ? { ...others, [key]: left } : others;
  return Object.keys(result).length > 0 ? result : undefined;
}

function including(tree: unknown, [key, ...rest]: readonly string[]): object {
  const fields = isPlainObject(tree) ? tree : {};
  return key === undefined ? fields : { ...fields, [key]: including(fields[key], rest) };
}
