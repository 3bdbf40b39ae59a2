import { groupBy, messageOf, ownerOf, withTimeLimit, type Node, type Preview } from '#core';
import { ignoreStatus, KubeClient, type Kube, type KubeObject } from '#kube';
import {
  findInstallsIn,
  handlerOf,
  installOf,
  readRecord,
  stateNames,
  type Handler,
  type Install,
  type RecordedResource,
} from '#inventory';
import { INSTALL_KIND, installAt, isPrerequisite, kubernetesOf, sharedInstance } from '#engine';
import type { Gap } from './gaps.ts';
import { instancesOf, managing, usesOf, type Use } from './uses.ts';

/** What the plan's cluster shows of the install, and of its neighbours. */
export interface Installed {
  /** Of the records and the locks of the install and of its prerequisites. */
  readonly state: readonly Use[];
  /** Of what those records list. */
  readonly recorded: readonly Use[];
  /** The installs of other plans that the record has as prerequisites. */
  readonly needed: readonly Install[];
  /** The namespaces in which other installs keep records. */
  readonly shared: readonly string[];
  /** Left out where they cannot be listed. */
  readonly namespaces: readonly KubeObject[] | undefined;
  readonly gaps: readonly Gap[];
}

/** For entries and parts whose names cannot be known in advance. A part holds 768 KiB. */
const SPARES = 8;
/**
 * Plans give the steps of one prerequisite different ids, and each plan must read what another has written.
 * So that many of its steps use spare names, which are in every plan's role.
 */
const SHARED_STEPS = 24;

/** A client for the plan's own cluster, if that answers. */
export async function homeClient({ session, evaluator }: Preview): Promise<Kube | undefined> {
  const { clusters, homeOutput } = kubernetesOf(session);
  try {
    const target = homeOutput === undefined ? undefined : await evaluator.evaluate(homeOutput);
    if (target?.unknown) return undefined;
    const connection = await clusters.connect(target);
    await clusters.reach(connection, session.halted);
    const binding = { connect: () => connection, namespace: 'default', manager: 'slipway' };
    return new KubeClient({ ...binding, signal: session.halted });
  } catch {
    session.halted.throwIfAborted();
    return undefined;
  }
}

/** `prerequisites` are the plan's, by name. `namespaces` are those that its steps work in. */
export async function readInstalled(
  { nodes, session }: Preview,
  kube: Kube | undefined,
  plan: { prerequisites: readonly string[]; namespaces: readonly string[] },
): Promise<Installed> {
  const { record, handlers } = kubernetesOf(session);
  const own = record.store.install;
  const bounded = <T>(use: (client: Kube) => Promise<T>) =>
    kube && withTimeLimit(session.settings.timeoutMs, (limit) => use(kube.withSignal(limit)), session.halted);
  const stepsByOwner = groupBy(nodes, ({ step }: Node) => ownerOf(step) ?? own.instance);
  const gaps: Gap[] = [];
  const [state, recorded]: [Use[], Use[]] = [[], []];

  const needed: Install[] = [];
  const instances = new Set([own.instance, ...plan.prerequisites.map(sharedInstance)]);
  for (const instance of instances) {
    const isOwn = instance === own.instance;
    const install = isOwn ? own : installOf(instance);
    const record = await bounded((client) => readRecord(client, install))?.catch((error: unknown) => {
      session.halted.throwIfAborted();
      gaps.push({ code: 'unread-record', error: messageOf(error) });
    });
    for (const { holdings, namespace } of record?.entries ?? [])
      for (const resource of holdings) {
        if (!isPrerequisite(resource)) recorded.push(...usesOfRecorded(resource, namespace, handlers));
        else if (resource.kind === INSTALL_KIND.kind) needed.push(installAt(resource));
        else instances.add(sharedInstance(resource.name));
      }
    const steps = (stepsByOwner.get(instance) ?? []).map(({ step }) => step.id);
    const names = isOwn
      ? stateNames(install, steps, SPARES)
      : stateNames(install, steps.slice(SHARED_STEPS), SHARED_STEPS + SPARES);
    state.push(...stateUses(install, { ...names, secrets: [...names.secrets, ...(record?.names ?? [])] }));
  }

  const places = new Set([
    own.stateNamespace,
    ...plan.namespaces,
    ...recorded.flatMap((use) => use.namespace ?? []),
  ]);
  const others = (await bounded((client) => findInstallsIn(client, [...places]))) ?? [];
  const shared = others
    .filter(({ name, stateNamespace }) => name !== own.name || stateNamespace !== own.stateNamespace)
    .map(({ stateNamespace }) => stateNamespace);
  const namespaces = await bounded((client) =>
    client.list('namespaces', { metadataOnly: true }).catch(ignoreStatus(403)),
  );
  // Any install may put its record into the default namespace, at any time.
  return { state, recorded, needed, shared: [installOf('any').stateNamespace, ...shared], namespaces, gaps };
}

/** With a name, `create` allows only an apply of that name. */
function stateUses({ stateNamespace: namespace }: Install, names: Record<string, readonly string[]>): Use[] {
  const verbs = ['get', 'create', 'patch', 'delete'];
  return Object.entries(names).flatMap(([kind, each]) =>
    each.map((name) => ({ kind, namespace, name, verbs })),
  );
}

function usesOfRecorded(resource: RecordedResource, fallback: string, handlers: readonly Handler[]): Use[] {
  const { apiVersion, kind, name, namespace, origin } = resource;
  const handler = handlerOf(handlers, resource);
  if (handler)
    return usesOf(handler.rights?.(resource) ?? [], fallback, `"rights" of the handler of ${kind}`);
  const use = managing({ apiVersion, kind, metadata: { name, namespace } }, fallback);
  if (origin !== 'found') return [use];
  const instances = kind === 'CustomResourceDefinition' ? [instancesOf(name)] : [];
  return [{ ...use, verbs: ['get'], object: undefined }, ...instances];
}
