import { groupKind, type KubeObject } from '../objects/object.ts';
import { formatAmount, sum, times, type Amounts } from '../scheduling/amounts.ts';
import { nodesOfDaemon } from '../scheduling/node-match.ts';
import { resourcesOf } from '../scheduling/requests.ts';
import { claimsOfSet, sizeOf, type Claim } from './claims.ts';
import type { ClusterView } from './cluster-view.ts';
import { withDefaults } from './limit-ranges.ts';
import { Planned, withoutNulls, type Entry } from './planned.ts';
import { podOf, runsOf } from './workloads.ts';

/** What objects request for as long as they are installed. Jobs and hooks end, so they are left out. */
export interface Needs {
  /** In cores. */
  readonly cpu: number;
  /** In bytes. */
  readonly memory: number;
  /** In bytes, of volume claims. */
  readonly storage: number;
}

/** By the id of each step that needs anything. A DaemonSet counts once where the nodes are not known. */
export async function needsOf(planned: Planned, view: ClusterView): Promise<Map<string, Needs>> {
  const totals = new Map<string, Amounts>();
  const lasting = planned.entries.filter(({ change }) => (change.phase ?? 'main') === 'main');
  const all = await Promise.all(lasting.map((entry) => amountsFor(entry.object, planned, view)));
  for (const [index, { step }] of lasting.entries())
    totals.set(step.id, sum([totals.get(step.id) ?? new Map(), all[index] as Amounts]));
  const needs = [...totals].map(([id, total]) => {
    const [cpu = 0, memory = 0, storage = 0] = ['cpu', 'memory', 'storage'].map((name) => total.get(name));
    return [id, { cpu: cpu / 1000, memory, storage }] as const;
  });
  return new Map(needs.filter(([, one]) => Object.values(one).some(Boolean)));
}

/** Such as `1.5 CPU, 2 GiB of memory and 10 GiB of storage`. */
export function describeNeeds(all: readonly Needs[]): string {
  const total = (name: keyof Needs) => all.reduce((amount, needs) => amount + needs[name], 0);
  const [memory, storage] = (['memory', 'storage'] as const).map((name) =>
    total(name) > 0 ? `${formatAmount(name, total(name))} of ${name}` : `no ${name}`,
  );
  const cpu = total('cpu') > 0 ? formatAmount('cpu', Math.round(1000 * total('cpu'))) : 'no';
  return `${cpu} CPU, ${memory} and ${storage}`;
}

async function amountsFor(object: KubeObject, planned: Planned, view: ClusterView): Promise<Amounts> {
  const stored = (claims: readonly Claim[]) =>
    sum(claims.map((claim) => new Map([['storage', sizeOf(claim)]])));
  if (groupKind(object) === 'PersistentVolumeClaim') return stored([object]);
  const runs = runsOf(object);
  const pod = (runs === 'replicas' || runs === 'each-node') && podOf(object);
  if (!pod) return new Map();

  const { namespace } = pod.metadata;
  const isHere = (one: Entry) => one.object.metadata.namespace === namespace;
  const [live = [], nodes] = await Promise.all([
    view.list('LimitRange', namespace),
    runs === 'each-node' ? view.list('Node') : undefined,
  ]);
  const ranges = Planned.over<'LimitRange'>(live, planned.ofKind('LimitRange').filter(isHere));
  const replicas = nodes ? nodesOfDaemon(pod.spec, nodes).length : Number(object.spec?.replicas ?? 1) || 0;
  const ephemeral = (pod.spec.volumes ?? []).map((volume) => ({
    metadata: pod.metadata,
    spec: volume.ephemeral?.volumeClaimTemplate?.spec,
  }));
  const ofOne = [
    resourcesOf(withDefaults(pod.spec, ranges), 'requests'),
    stored([...ephemeral, ...claimsOfSet(withoutNulls(object), 1)]),
  ];
  return times(replicas, sum(ofOne));
}
