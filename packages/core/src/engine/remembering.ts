import { SlipwayError } from '../errors.ts';
import { keyDigest, makeSalt, matchesDigest } from '../secrets/keyed-digest.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { AnyDefinition } from '../step/definition.ts';
import { digestOf, outcomeFor, readMemo, writeStepMemo, type Memo } from './memo.ts';
import type { StepMemory } from './open-platform.ts';
import type { PreparedStep } from './prepare-step.ts';

/** Keeps a step's memo in the record, where it runs `once` or can be undone. */
export class Remembering {
  /** The result of an earlier run that stands in for this one. */
  readonly replay: Memo['outcome'];
  readonly #memory: StepMemory | undefined;
  readonly #secrets: Secrets;
  readonly #memo: Memo | undefined;
  readonly #canBeUndone: boolean;
  /** The step has gained or lost its undo since it ran, so the record needs its options, or no longer does. */
  readonly #hasUndoChanged: boolean = false;

  constructor(
    memory: StepMemory | undefined,
    definition: AnyDefinition,
    { once, options, namespace }: PreparedStep,
    secrets: Secrets,
  ) {
    if (once && !memory) {
      throw new SlipwayError(
        'NO_CLUSTER',
        'option "once" keeps the result in the step\'s cluster, and it has none.',
      );
    }
    this.#memory = memory;
    this.#secrets = secrets;
    this.#canBeUndone = definition.destroy !== undefined;
    if (!memory || !(once || this.#canBeUndone)) return;

    const plain = digestOf(options.values, namespace);
    const earlier = memory.memo === undefined ? undefined : readMemo(memory.memo, secrets);
    const digest =
      earlier && matchesDigest(earlier.digest, plain) ? earlier.digest : keyDigest(plain, makeSalt());
    const outcome = outcomeFor(earlier, options.values, namespace);
    this.#memo = { options: options.values, digest, ...(outcome && { outcome }) };
    this.#hasUndoChanged = this.#canBeUndone !== (earlier?.options !== undefined);
    this.replay = once ? outcome : undefined;
  }

  get hasRecord(): boolean {
    return this.#memory !== undefined;
  }

  /** An action that is cut off half-way must be undone too, so its options are recorded first. */
  async beforeAction(): Promise<void> {
    if (this.replay)
      await this.#memory?.retain(this.#hasUndoChanged && this.#memo ? this.#write(this.#memo) : undefined);
    else if (this.#canBeUndone || !this.#memo) await this.#save(this.#memo);
  }

  async afterAction(value: unknown, sensitive: boolean): Promise<void> {
    if (this.#memo && !this.replay) await this.#save({ ...this.#memo, outcome: { value, sensitive } });
  }

  async #save(memo: Memo | undefined): Promise<void> {
    await this.#memory?.remember(memo && this.#write(memo));
  }

  #write(memo: Memo): string {
    return writeStepMemo(memo, this.#canBeUndone, this.#secrets);
  }
}
