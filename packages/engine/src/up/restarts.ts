import { ownerOf, SlipwayError, type BaseContext, type Installing, type Node, type Run } from '#core';
import { awaitObjects, readLive, type KubeObject, type ObjectRef } from '#kube';
import { findOutdated, forgetReplaced } from '../restart/outdated.ts';
import { needsRestart, restart } from '../restart/roll.ts';
import type { RunRecord } from '../session/run-record.ts';
import { fullContext, type FullContext, type RunRestarts } from '../step/full-context.ts';

/**
 * A step restarts its own workloads in its turn. This restarts those whose ConfigMap or Secret has changed after that:
 * before a step that needs them starts, or else at the end of the run.
 */
export class Restarts implements RunRestarts {
  readonly #run: Installing;
  readonly #recordOf: (step: Node['step']) => RunRecord;
  #byId: Map<string, Node> | undefined;
  /** Since the last note. There is none before the first. */
  #caughtUp: Map<Node, Promise<void>> | undefined;
  readonly #latest = new Map<Node, Promise<void>>();

  constructor(run: Installing, recordOf: (step: Node['step']) => RunRecord) {
    this.#run = run;
    this.#recordOf = recordOf;
  }

  noted(): void {
    this.#caughtUp = new Map();
  }

  beforeStep(id: string): Promise<void> | undefined {
    if (!this.#caughtUp) return undefined;
    this.#byId ??= new Map(this.#run.nodes.map((node) => [node.step.id, node]));
    return this.#catchUp(this.#byId.get(id)?.needs ?? []);
  }

  /** The notes may also be an earlier run's. A failure is among the run's errors by then. */
  async finish({ errors }: Run): Promise<void> {
    const records = new Set(this.#run.nodes.map((node) => this.#lockedOf(node)));
    if (![...records].some((locked) => locked?.entries.all.some(({ outdated }) => outdated))) return;
    this.noted();
    const ends = await Promise.allSettled(this.#run.nodes.map((node) => this.#catchUp([node])));
    const failed = ends.find((end) => end.status === 'rejected');
    if (failed && errors.length === 0) throw failed.reason;
  }

  async #catchUp(nodes: readonly Node[]): Promise<void> {
    const caughtUp = this.#caughtUp as Map<Node, Promise<void>>;
    const start = (node: Node) => {
      // A step is never restarted twice at once. Waiting first also keeps a long chain off the stack.
      const turn = Promise.resolve(this.#latest.get(node))
        .then(() => this.#catchUp(node.needs))
        .then(() => this.#restartStep(node));
      this.#latest.set(node, turn);
      return caughtUp.set(node, turn).get(node);
    };
    await Promise.all(nodes.map(async (node) => caughtUp.get(node) ?? start(node)));
  }

  /** A prerequisite's record is unlocked once that is installed. */
  #lockedOf({ step }: Node) {
    const { ranIn, store } = this.#recordOf(step);
    return store.locked.find((locked) => locked === ranIn.get(step.id));
  }

  async #restartStep(node: Node): Promise<void> {
    const { step, cluster } = node;
    const [entries, record] = [this.#lockedOf(node)?.entries, this.#recordOf(step)];
    const entry = entries?.get(step.id);
    if (!entries || !entry || !entries.all.some(({ outdated }) => outdated)) return;
    const keepsPods = (workload: ObjectRef) =>
      entries.renewersOf(workload).some((id) => record.runStateOf(id).restarts === false);
    let hasFailed = true;
    const work = async (base: BaseContext) => {
      const context = fullContext(base);
      await restartOwn((one) => entries.renewersOf(one).includes(step.id) && !keepsPods(one), context);
      await forgetReplaced(keepsPods, context);
      hasFailed = false;
    };
    const { kind, namespace } = entry;
    const place = { id: step.id, kind, namespace, cluster, owner: ownerOf(step) };
    await this.#run.aside({ ...place, needs: [], like: node, work }, 'could not be restarted');
    if (hasFailed)
      throw new SlipwayError('NOT_READY', `it needs "${step.id}", which could not be restarted.`);
  }
}

async function restartOwn(isOwn: (workload: ObjectRef) => boolean, context: FullContext): Promise<void> {
  const rolling: KubeObject[] = [];
  for (const one of (await findOutdated(context)).filter(({ workload }) => isOwn(workload))) {
    const live = await readLive(context.kube, one.workload);
    const restarted = live && needsRestart(live, one) && (await restart(one, context));
    if (restarted) rolling.push(restarted);
  }
  if (context.record.runState().waits !== false)
    await context.wait((waiter) => awaitObjects(waiter, rolling));
}
