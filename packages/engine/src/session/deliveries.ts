import { mapsWith, Preview, type Node, type OpenPlatform, type Session } from '#core';
import type { LockedRecord } from '#inventory';
import { peekAt } from './peek.ts';
import type { RunRecord } from './run-record.ts';

type RunUnderWay = Parameters<OpenPlatform['begin']>[0];

/** A step that carries something, such as an old password, and the steps that act on that. */
interface Route {
  readonly carrier: Node;
  readonly users: readonly Node[];
}

/** Notes how far what a step carries has got, so that the run after a failure knows whether a database was told. */
export class Deliveries {
  readonly #routes: readonly Route[];
  readonly #nodes: readonly Node[];
  readonly #session: Session;
  readonly #recordOf: (step: Node['step']) => RunRecord;

  constructor(nodes: readonly Node[], session: Session, recordOf: (step: Node['step']) => RunRecord) {
    this.#routes = routesIn(nodes);
    this.#nodes = nodes;
    this.#session = session;
    this.#recordOf = recordOf;
  }

  /** Called before a step starts. It answers at once where there is nothing to write. */
  beforeStep(node: Node, run: RunUnderWay): Promise<unknown> | undefined {
    const writes = [
      ...this.noteDelivered(run).map(({ entries }) => entries.flush()),
      ...this.#routes.filter(({ users }) => users.includes(node)).map((one) => this.#noteStarted(one, run)),
    ];
    return writes.length > 0 ? Promise.all(writes) : undefined;
  }

  /** Returns the records that it has changed. */
  noteDelivered({ nodes, results }: RunUnderWay): LockedRecord[] {
    return this.#routes.flatMap(({ carrier: { step }, users }) => {
      const locked = this.#recordOf(step).ranIn.get(step.id);
      if (locked?.entries.get(step.id)?.delivery !== 'some') return [];
      // Under --no-deps a step that has only been read has a result too.
      if (!users.every((user) => results.has(user.step) && nodes.includes(user))) return [];
      locked.entries.describe({ step: step.id, delivery: 'all' });
      return [locked];
    });
  }

  async #noteStarted({ carrier }: Route, { results }: RunUnderWay): Promise<void> {
    const { id } = carrier.step;
    const record = this.#recordOf(carrier.step);
    let locked = record.ranIn.get(id);
    if (!locked) {
      // The carrier is skipped, or --no-deps leaves it out.
      const preview = new Preview(this.#nodes, this.#session, { results, isSilent: true });
      const peeked = await peekAt(carrier.cluster, preview);
      if (!peeked?.entries.get(id)?.carried) return;
      locked = await record.store.open(peeked.connection);
    }
    const { carried, delivery = 'none' } = locked.entries.get(id) ?? {};
    if (!carried) return;
    if (delivery === 'none') locked.entries.describe({ step: id, delivery: 'some' });
    await locked.entries.flush();
  }
}

function routesIn(nodes: readonly Node[]): Route[] {
  return nodes.flatMap((carrier) => {
    const { definition } = carrier.step;
    if (!('carries' in definition)) return [];
    const direct = nodes.filter(
      ({ step, conditions }) =>
        (step.uses.steps.includes(carrier.step) || conditions.length > 0) &&
        mapsWith(definition.carries, [step.own, conditions]).includes(carrier.step),
    );
    // A step that applies objects may only hand it on, as in a Secret that a later Job reads.
    const relayed = new Set(direct.filter(({ step }) => step.definition.render));
    // Each node comes after all that it needs.
    for (const node of relayed.size > 0 ? nodes : [])
      if (node.needs.some((need) => relayed.has(need))) relayed.add(node);
    const users = [...new Set([...direct, ...relayed])];
    return users.length > 0 ? [{ carrier, users }] : [];
  });
}
