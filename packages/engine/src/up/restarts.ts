import {
  groupBy,
  ownerOf,
  SlipwayError,
  type BaseContext,
  type Installing,
  type Node,
  type Run,
} from '#core';
import { awaitObjects, readLive, type KubeObject, type ObjectRef } from '#kube';
import type { Entries } from '#inventory';
import { findOutdated, settleNotes } from '../restart/outdated.ts';
import { canRoll } from '../restart/pods.ts';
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
    const { nodes } = this.#run;
    const noting = [...groupBy(nodes, (node) => this.#entriesOf(node))].filter(([entries]) =>
      hasNotes(entries),
    );
    if (noting.length === 0) return;
    this.noted();
    const ends = await Promise.allSettled(nodes.map((node) => this.#catchUp([node])));
    const failed = ends.find((end) => end.status === 'rejected');
    if (failed && errors.length === 0) throw failed.reason;
    if (failed) return;
    for (const [entries, some] of noting) {
      const node = some.find(({ step }) => entries?.get(step.id)?.outdated) ?? some[0];
      await this.#inNameOf(node, (context) => settleNotes(this.#keepsPods(node), context));
    }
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

  async #restartStep(node: Node): Promise<void> {
    const [{ id }, entries, keepsPods] = [node.step, this.#entriesOf(node), this.#keepsPods(node)];
    if (!entries?.resourcesOf(id).some(canRoll) || !hasNotes(entries)) return;
    const isDone = await this.#inNameOf(node, async (context) => {
      await restartOwn((one) => entries.renewersOf(one).includes(id) && !keepsPods(one), context);
      // A prerequisite's record is unlocked before the run ends.
      if (ownerOf(node.step) !== undefined) await settleNotes(keepsPods, context);
    });
    if (!isDone) throw new SlipwayError('NOT_READY', `it needs "${id}", which could not be restarted.`);
  }

  /** The record in which the step has run, while that is locked. */
  #entriesOf({ step }: Node): Entries | undefined {
    const { ranIn, store } = this.#recordOf(step);
    return store.locked.find((locked) => locked === ranIn.get(step.id))?.entries;
  }

  #keepsPods(node: Node): (workload: ObjectRef) => boolean {
    const [entries, record] = [this.#entriesOf(node), this.#recordOf(node.step)];
    return (workload) =>
      !!entries?.renewersOf(workload).some((id) => record.runStateOf(id).restarts === false);
  }

  /** Resolves to whether the work has succeeded. */
  async #inNameOf(node: Node, action: (context: FullContext) => Promise<void>): Promise<boolean> {
    const { step, cluster } = node;
    const { namespace } = this.#entriesOf(node)?.get(step.id) ?? {};
    let isDone = false;
    const work = async (context: BaseContext) => {
      await action(fullContext(context));
      isDone = true;
    };
    const place = { id: step.id, kind: step.definition.kind, namespace, cluster, owner: ownerOf(step) };
    await this.#run.aside({ ...place, needs: [], like: node, work }, 'could not be restarted');
    return isDone;
  }
}

function hasNotes(entries: Entries | undefined): boolean {
  return entries?.all.some(({ outdated }) => outdated) ?? false;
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
