import { isSlipwayError, stepsBehind, type Node, type Preview, type Session } from '#core';
import { isStep } from '#inventory';
import { noteAsked, usedByOthers } from '../prerequisite/changes.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { peekAt } from '../session/peek.ts';
import { hasCluster } from '../session/step-cluster.ts';
import { needsPrune } from '../prune/leftovers.ts';
import { predictLeftovers } from './predict-leftovers.ts';
import { changedPrerequisites } from './prerequisite-changes.ts';
import { ancestorsOf, type Proposal } from './proposal.ts';
import { refuseNeeds } from './refuse-needs.ts';
import { RunFit } from './run-fit.ts';
import { haltIfRefused, refuseSteps, verifyPlan, type RunUnderWay } from './verify-plan.ts';

/** Holds back the steps that write, until it is known that the run is not to be refused. */
export class RunGuard {
  readonly fit: RunFit;
  readonly #run: RunUnderWay;
  readonly #session: Session;
  readonly #byCluster = new Map<unknown, Promise<void>>();
  /** The clusters to look at before any step writes anywhere. */
  readonly #ahead: readonly unknown[];
  #everywhere: Promise<void> | undefined;

  constructor(run: RunUnderWay, session: Session) {
    this.fit = new RunFit(run, session);
    this.#run = run;
    this.#session = session;
    this.#ahead = clustersAhead(run.nodes, session);
  }

  before(node: Node): Promise<void> | undefined {
    if (node.step.definition.passive) return undefined;
    if (this.#ahead.length > 0) this.#everywhere ??= this.#checkEverywhere();
    if (!hasCluster(node)) return this.#everywhere;
    const checking = this.#byCluster.get(node.cluster) ?? this.#check(node.cluster);
    this.#byCluster.set(node.cluster, checking);
    return checking;
  }

  async #checkEverywhere(): Promise<void> {
    const { proposals, preview } = await verifyPlan(() => false, this.#run, this.#session);
    await Promise.all(this.#ahead.map((cluster) => this.#refuseDrops(cluster, proposals, preview)));
  }

  async #check(cluster: unknown): Promise<void> {
    const [session, { options, record }] = [this.#session, kubernetesOf(this.#session)];
    await this.#everywhere;
    if (session.halted.aborted) return;
    const isVerified = (node: Node) => options.validate !== false && node.cluster === cluster;
    const { proposals, preview } = await verifyPlan(isVerified, this.#run, session);
    // This comes first, since an old copy may be what a step conflicts with.
    if (record.clusters.includes(cluster)) await this.#refuseDrops(cluster, proposals, preview);
    if (session.halted.aborted) return;
    await refuseNeeds(
      [...proposals.keys()].filter((node) => node.cluster === cluster),
      preview,
    );
    await this.fit.beforeRun(new Map([...proposals].filter(([node]) => isVerified(node))), preview);
    refuseSteps(proposals, session);
  }

  /** Halts the run if it would leave an old copy running, or change a prerequisite that others use. */
  async #refuseDrops(cluster: unknown, verified: ReadonlyMap<Node, Proposal>, preview: Preview) {
    const session = this.#session;
    const { consent, shared, startsEmpty, options } = kubernetesOf(session);
    const predict = async () => {
      const peeked = startsEmpty ? undefined : await peekAt(cluster, preview);
      // Only an upgrade has a new install change a prerequisite.
      if (!peeked || !(peeked.entries.all.some(isStep) || options.upgrade)) return undefined;
      const ended: Proposal = { changes: [], state: 'done' };
      const proposals = new Map(this.#run.nodes.map((node) => [node, verified.get(node) ?? ended]));
      const changed = await changedPrerequisites(proposals, peeked.connection, preview);
      const records = [
        { ...peeked, proposals },
        ...changed.filter(({ change }) => change.action === 'follow'),
      ];
      const leftovers = await Promise.all(records.map((ahead) => predictLeftovers(ahead, preview)));
      return { connection: peeked.connection, changed, leftovers: leftovers.flat() };
    };
    // The steps say what is wrong with the cluster, and the run looks again when it has the record.
    const found = await predict().catch((error: unknown) => {
      if (!isSlipwayError(error)) throw error;
    });
    if (!found) return;
    const { connection, changed, leftovers } = found;
    for (const { claim, change, installer } of changed) {
      if (change.action !== 'refuse' || session.refusals.has(claim)) continue;
      const locked = await shared.lock(installer.name, connection, session.halted);
      await noteAsked(locked, installer, shared).finally(() => shared.unlock(locked));
      session.refusals.set(claim, usedByOthers(installer.name, change));
    }
    haltIfRefused(session);
    if (session.halted.aborted || leftovers.length === 0) return;
    if (!(await consent.covers(leftovers, connection.cluster.server))) session.halt(needsPrune(leftovers));
  }
}

/** None, where every step that writes waits for the check of the plan's one cluster anyway. */
function clustersAhead(nodes: readonly Node[], session: Session): unknown[] {
  const { record, options, startsEmpty } = kubernetesOf(session);
  if (options.prune || startsEmpty) return [];
  const writes = ({ step: { definition } }: Node) => !definition.passive && definition.cluster !== 'provides';
  const writers = nodes.filter(writes);
  return record.clusters.filter((cluster) => {
    const user = writers.find((node) => hasCluster(node) && node.cluster === cluster);
    if (!user || writers.every((node) => hasCluster(node) && node.cluster === cluster)) return false;
    // A task that a cluster is made from may be what makes it reachable.
    const behind = stepsBehind(cluster);
    const providers = nodes.filter(({ step }) => behind.includes(step));
    return !providers.some((node) => writes(node) || ancestorsOf(node).some(writes));
  });
}
