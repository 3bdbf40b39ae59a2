import type { Kept } from '#core';
import type { KubernetesOptions } from './options.ts';

/** Asks the caller whether what the plan has left behind may go, and asks about nothing twice. */
export class PruneConsent {
  readonly #confirm: KubernetesOptions['confirmPrune'];
  readonly #confirmed = new Set<string>();
  /** One question at a time, and none after a no. */
  #answer = Promise.resolve(true);

  constructor(confirm: KubernetesOptions['confirmPrune']) {
    this.#confirm = confirm;
  }

  /** Whether the caller has said yes to something in this cluster. */
  isGivenIn(server: string): boolean {
    return [...this.#confirmed].some((key) => key.startsWith(`${server} `));
  }

  covers(leftovers: readonly Kept[], server: string): Promise<boolean> {
    const ask = async () => {
      const open = leftovers.filter(({ object }) => !this.#confirmed.has(`${server} ${object}`));
      if (open.length > 0 && (await this.#confirm?.(open)) !== true) return false;
      for (const { object } of open) this.#confirmed.add(`${server} ${object}`);
      return true;
    };
    return (this.#answer = this.#answer.then((soFar) => soFar && ask()));
  }
}
