import { Preview, type Node, type Session } from '#core';
import { homeLedger } from '../lifecycle/sites.ts';
import { readPage } from '../record/pages.ts';
import { OpenKubernetes } from './open-kubernetes.ts';

/** Unlike a throw-away sandbox, one that outlives the run holds the inputs of earlier runs. */
export class OnLastingSandbox extends OpenKubernetes {
  readonly #session: Session;

  constructor(...parts: ConstructorParameters<typeof OpenKubernetes>) {
    super(...parts);
    [this.#session] = parts;
  }

  override async recallInputs(nodes: readonly Node[]): Promise<Readonly<Record<string, unknown>>> {
    const ledger = await homeLedger(new Preview(nodes, this.#session));
    return ledger ? readPage(ledger, 'inputs', this.#session) : {};
  }
}
