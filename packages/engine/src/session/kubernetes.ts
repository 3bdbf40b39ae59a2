import {
  abandonOnAbort,
  withTimeLimit,
  type BaseRunOptions,
  type Node,
  type OpenPlatform,
  type Plan,
  type Platform,
  type Preview,
  type Session,
} from '#core';
import type { Connection } from '#kube';
import type { Entries, Handler } from '#inventory';
import type { Bundled } from '../sources/bundled.ts';
import type { SourceStore } from '../sources/store.ts';
import { FIRST_CONTACT, type Clusters } from './clusters.ts';
import type { Observations } from './observations.ts';
import type { KubernetesOptions } from './options.ts';
import type { PruneConsent } from './prune-consent.ts';
import type { RunRecord } from './run-record.ts';
import type { SharedInstalls } from './shared-installs.ts';
import { hasCluster } from './step-cluster.ts';

/** What the operations share within one run. */
export interface Kubernetes {
  readonly options: KubernetesOptions;
  readonly clusters: Clusters;
  readonly record: RunRecord;
  readonly shared: SharedInstalls;
  readonly sources: SourceStore;
  readonly handlers: readonly Handler[];
  readonly observations: Observations;
  readonly consent: PruneConsent;
  /** A throw-away sandbox stands in for each cluster, so nothing is installed yet. */
  readonly startsEmpty: boolean;
  /** How the plan names its own cluster. `undefined` stands for the caller's. */
  readonly homeOutput: unknown;
  /** Prepares a run of another plan within this one. It has this run's settings, unless `given` has others. */
  nest(this: void, plan: Plan<unknown>, given: NestedRun['options']): Promise<NestedRun>;
}

export interface NestedRun {
  readonly plan: Plan<unknown>;
  readonly options: BaseRunOptions & KubernetesOptions;
  readonly platform: Platform;
  readonly bundle: Bundled | undefined;
}

export function kubernetesOf(session: Session): Kubernetes {
  return session.platform as OpenPlatform & Kubernetes;
}

/** Each way in which a plan names a cluster, its own first. `undefined` stands for the caller's. */
export function clusterOutputsOf(nodes: readonly Node[], session: Session): unknown[] {
  const own = kubernetesOf(session).homeOutput;
  const used = nodes.filter(hasCluster).map((node) => node.cluster);
  return [
    ...new Set([...(own !== undefined || used.includes(own) || nodes.length === 0 ? [own] : []), ...used]),
  ];
}

/** `absent`: it does not exist, so nothing is installed there. `skipped`: its step's `when` is false. */
export async function findCluster(
  output: unknown,
  preview: Preview,
): Promise<Connection | 'absent' | 'skipped' | 'unknown'> {
  const { clusters } = kubernetesOf(preview.session);
  if (output === undefined) return clusters.connect(undefined);
  const target = await preview.evaluator.evaluate(output);
  if (target.unknown) return (await preview.restsOnAbsence(output)) ? 'absent' : 'unknown';
  return target.value === undefined ? 'skipped' : clusters.connect(target);
}

/** A cluster that is down must not hold up what can do without its record. */
export const PEEK_LIMIT_MS = 5000;

/** The record in the plan's own cluster, where there is one. */
export async function homeEntries(preview: Preview): Promise<Entries | undefined> {
  const { record, homeOutput } = kubernetesOf(preview.session);
  const connection = record.hasHome ? await findCluster(homeOutput, preview) : 'absent';
  return typeof connection === 'string' ? undefined : peekIn(connection, preview.session);
}

/** Reads a cluster's record without the lock, and gives up soon. */
export async function peekIn(connection: Connection, session: Session): Promise<Entries> {
  // A login that waits for a person is no sign of a cluster that is down.
  await withTimeLimit(FIRST_CONTACT.limitMs, (limit) => connection.transport.logIn(limit), session.halted);
  const peek = (limit: AbortSignal) =>
    abandonOnAbort(kubernetesOf(session).record.store.peek(connection), limit);
  return withTimeLimit(PEEK_LIMIT_MS, peek, session.halted);
}

/** Throws if a question about the plan needs the caller's cluster, and that cannot be had. */
export function reachClusters({ nodes, session }: Preview): Promise<void> {
  return session.platform.preflight(
    nodes.filter((node) => !node.conditions.includes(false)),
    session.halted,
  );
}
