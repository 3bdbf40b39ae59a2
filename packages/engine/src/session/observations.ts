import { stepsBehind, type Node, type StepSpec } from '#core';
import { groupOf, splitSpec, type Kube, type KubeObject, type ResourceSpec, type Snapshot } from '#kube';
import type { FullContext } from '../step/full-context.ts';

/** What one step has looked at in this run. */
export interface Observation {
  /** By UID. Only their metadata is kept. */
  readonly objects: Map<unknown, KubeObject>;
  /** The API groups that it has found to be served. `*`: it has asked which are. */
  readonly groups: Set<string>;
  /** It has looked in a way that cannot be followed, as with a program. */
  isOpaque: boolean;
}

/** These steps, and those that their results are made from, through their options and their conditions. */
export function withSources(starts: readonly StepSpec[], byStep: ReadonlyMap<StepSpec, Node>): Set<StepSpec> {
  const steps = new Set(starts);
  for (const step of steps)
    for (const source of stepsBehind([step.own, byStep.get(step)?.conditions])) steps.add(source);
  return steps;
}

/** Follows what the steps behind each `when` read, to tell "turned off" from "installed already". */
export class Observations {
  readonly #byId = new Map<string, Observation>();

  learnPlan(nodes: readonly Node[]): void {
    const asked = nodes.flatMap(({ conditions }) => (conditions.length > 0 ? stepsBehind(conditions) : []));
    if (asked.length === 0) return;
    const byStep = new Map(nodes.map((node) => [node.step, node]));
    for (const { id, definition, common } of withSources(asked, byStep)) {
      // A declarative step yields only what it makes itself.
      if (definition.dryRun || definition.cluster === 'provides') continue;
      // A recorded result was found out in another run, and a wait that cannot be read is one for a URL.
      const isOpaque = common.once === true || (definition.passive === true && !definition.read);
      this.#byId.set(id, { objects: new Map(), groups: new Set(), isOpaque });
    }
  }

  of(id: string): Observation | undefined {
    return this.#byId.get(id);
  }

  follow(context: FullContext): FullContext {
    const seen = this.#byId.get(context.id);
    if (!seen) return context;
    const opaquely =
      <Args extends unknown[], Result>(call: (...args: Args) => Result) =>
      (...args: Args) => {
        seen.isOpaque = true;
        return call(...args);
      };
    const { kube, connect, exec, childEnvironment } = context;
    return Object.assign(context, {
      kube: observed(kube, seen),
      connect: (...args: Parameters<typeof connect>) => observed(connect(...args), seen),
      exec: opaquely(exec),
      childEnvironment: opaquely(childEnvironment),
    });
  }
}

function observed(kube: Kube, seen: Observation): Kube {
  const note = (found: unknown) => {
    for (const { apiVersion, kind, metadata } of [found ?? []].flat() as KubeObject[])
      if (metadata) seen.objects.set(metadata.uid, { apiVersion, kind, metadata });
  };
  const read = async <T>(spec: ResourceSpec, reading: Promise<T>) => {
    const found = await reading;
    seen.groups.add(groupOf((await kube.discover(splitSpec(spec).kind)).apiVersion));
    return found;
  };
  return new Proxy(kube, {
    get(target, name) {
      const member: unknown = Reflect.get(target, name);
      if (typeof member !== 'function' || name in Object.prototype) return member;
      const call = (...args: unknown[]) => member.apply(target, args) as Promise<unknown>;
      switch (name) {
        case 'quietly':
        case 'withSignal':
          return (...args: unknown[]) => observed(member.apply(target, args) as Kube, seen);
        case 'get':
        case 'list':
        case 'patch':
          return async (spec: ResourceSpec, ...rest: unknown[]) => {
            const found = await read(spec, call(spec, ...rest));
            note(found);
            return found;
          };
        case 'watch':
          return (spec: ResourceSpec, options: unknown, check: (snapshot: Snapshot<KubeObject>) => unknown) =>
            read(
              spec,
              call(spec, options, (snapshot: Snapshot<KubeObject>) => {
                note(snapshot.objects);
                return check(snapshot);
              }),
            );
        case 'discover':
        case 'discoverAll':
        case 'apiGroups':
          seen.groups.add('*');
          return call;
        case 'version':
        case 'connection':
          return call;
        default:
          seen.isOpaque = true;
          return call;
      }
    },
  });
}
