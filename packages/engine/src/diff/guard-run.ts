import { isSlipwayError, stepsBehind, type Node, type Preview, type Session } from '#core';
import { isStep } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { peekAt } from '../session/peek.ts';
import { hasCluster } from '../session/step-cluster.ts';
import { needsPrune } from '../up/leftovers.ts';
import { foreseeLeftovers } from './foresee-leftovers.ts';
import { ancestorsOf, type Proposal } from './proposal.ts';
import { refuseSteps, verifyPlan, type RunUnderWay } from './verify-plan.ts';

/** Holds back the steps that write, until it is known that the run is not to be refused. */
export class RunGuard {
  readonly #run: RunUnderWay;
  readonly #session: Session;
  readonly #byCluster = new Map<unknown, Promise<void>>();
  /** The clusters to look at before any step writes anywhere. */
  readonly #ahead: readonly unknown[];
  #everywhere: Promise<void> | undefined;

  constructor(run: RunUnderWay, session: Session) {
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
    await Promise.all(this.#ahead.map((cluster) => this.#refuseLeftovers(cluster, proposals, preview)));
  }

  async #check(cluster: unknown): Promise<void> {
    const [session, { options, record }] = [this.#session, kubernetesOf(this.#session)];
    await this.#everywhere;
    if (session.halted.aborted) return;
    const isVerified = (node: Node) => options.validate !== false && node.cluster === cluster;
    const { proposals, preview } = await verifyPlan(isVerified, this.#run, session);
    // This comes first, since an old copy may be what a step conflicts with.
    if (record.clusters.includes(cluster)) await this.#refuseLeftovers(cluster, proposals, preview);
    if (!session.halted.aborted) refuseSteps(proposals, session);
  }

  async #refuseLeftovers(cluster: unknown, verified: ReadonlyMap<Node, Proposal>, preview: Preview) {
    const session = this.#session;
    const { consent, options, startsEmpty } = kubernetesOf(session);
    if (options.prune || startsEmpty) return;
    const foresee = async () => {
      const peeked = await peekAt(cluster, preview);
      if (!peeked?.entries.all.some(isStep)) return undefined;
      const ended: Proposal = { changes: [], state: 'done' };
      const proposals = new Map(this.#run.nodes.map((node) => [node, verified.get(node) ?? ended]));
      return { ...peeked, leftovers: await foreseeLeftovers({ ...peeked, proposals }, preview) };
    };
    // The steps say what is wrong with the cluster, and the end of the run looks again.
    const found = await foresee().catch((error: unknown) => {
      if (!isSlipwayError(error)) throw error;
    });
    if (!found?.leftovers.length || (await consent.covers(found.leftovers, found.connection.cluster.server)))
      return;
    session.halt(needsPrune(found.leftovers));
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
