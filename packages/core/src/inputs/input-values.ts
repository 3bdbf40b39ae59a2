import { SlipwayError } from '../errors.ts';
import { known, type Evaluated } from '../output/evaluate.ts';
import { isOutput, sourceOf } from '../output/output.ts';
import type { Presets } from '../plan/declared-inputs.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { InputSpec } from '../step/spec.ts';
import { accept, survivesSchema } from './accept.ts';
import { askUntilValid } from './ask.ts';
import { describeMissing } from './missing.ts';
import { nextRecord, type RunInput } from './next-record.ts';
import { describeUncertain, setByPresets } from './presets.ts';
import { noteIn, plainIn, withoutOlderSecrets, type RecordedInputs } from './recorded-inputs.ts';
import type { LeftOut } from './secret-notes.ts';
import { describeStray, readSources, type GivenInputs, type InputSources } from './sources.ts';
import type { ReadBack } from './trace.ts';

export { specNamed, type InputSources, type Question } from './sources.ts';

/** The values of one run's inputs. Given ones come first, then the environment, a preset, the record and defaults. */
export class InputValues {
  readonly #secrets: Secrets;
  readonly #unrecorded: ReadonlySet<InputSpec> | undefined;
  readonly #values = new Map<InputSpec, Evaluated>();
  /** As they were given, which is how they are recorded: a schema may transform. */
  readonly #given = new Map<InputSpec, unknown>();
  readonly #faults = new Map<InputSpec | string, string>();
  readonly #recalled = new Set<InputSpec>();
  /** Those that the plan does not call secret, but that were given as such. */
  readonly #sensitive = new Set<InputSpec>();
  /** Secret ones that are left out and cannot be read back. They must not take their defaults. */
  readonly #lost = new Set<InputSpec>();
  /** Secret ones that are left out, and whose steps keep the values that they have. */
  readonly #spared = new Set<InputSpec>();
  /** They stand in while the record is looked for, since a default may lead to its cluster. */
  readonly #defaults = new Map<InputSpec, unknown>();
  #specs: readonly InputSpec[] = [];
  #reset: readonly string[] = [];
  #presets: Presets = {};
  #preset: string | undefined;
  readonly #fromPreset = new Set<InputSpec>();
  #recorded: RecordedInputs = {};
  #isUnreadable = false;

  /** An action's own inputs are `unrecorded`, whatever the record has under their names. */
  constructor(secrets: Secrets, unrecorded?: ReadonlySet<InputSpec>) {
    [this.#secrets, this.#unrecorded] = [secrets, unrecorded];
  }

  /** Whether the record could still supply any, or explain a name. */
  get hasGaps(): boolean {
    return this.#open().length > 0 || this.#reset.length > 0;
  }

  /** Whether this run was told anything that the record may lack. */
  get hasChosen(): boolean {
    return this.#given.size > this.#recalled.size || this.#reset.length > 0;
  }

  get hasLost(): boolean {
    return this.#lost.size > 0;
  }

  /** Those that were taken from the record or the cluster, by name. Only a plain one comes with its value. */
  get recalled(): Map<string, { value: unknown } | undefined> {
    return new Map(
      [...this.#recalled].map((spec) => [
        spec.name,
        this.#isSecret(spec) ? undefined : { value: this.#given.get(spec) },
      ]),
    );
  }

  get leftOut(): LeftOut[] {
    return this.#recallable().flatMap((spec) => {
      const note = noteIn(this.#recorded, spec.name);
      const mayHaveBeenGiven = note
        ? note.length > 0
        : spec.secret && this.#defaults.has(spec) && !this.#isUnreadable;
      return mayHaveBeenGiven && !this.#spared.has(spec) ? [{ spec, note }] : [];
    });
  }

  valueOf(spec: InputSpec): Evaluated {
    const value = this.#values.get(spec);
    if (value) return value;
    if (this.#defaults.has(spec)) return known(this.#defaults.get(spec), spec.secret);
    return { ...known(`(input ${spec.name})`), unknown: true };
  }

  /** Lets `look` see the plan as if an input that has no value yet had this one. */
  async assuming<T>(spec: InputSpec, value: unknown, look: () => Promise<T>): Promise<T> {
    this.#values.set(spec, known(value));
    return look().finally(() => this.#values.delete(spec));
  }

  async takeGiven(specs: readonly InputSpec[], presets: Presets, sources: GivenInputs): Promise<void> {
    const { given, reset, faults } = readSources(specs, presets, sources);
    [this.#specs, this.#reset, this.#presets, this.#preset] = [specs, reset, presets, sources.preset];
    for (const [subject, fault] of faults) this.#faults.set(subject, fault);
    for (const spec of this.#open()) {
      const one = given.get(spec);
      const unset = one ? undefined : await accept(spec, undefined);
      if (one?.isPreset) this.#fromPreset.add(spec);
      if (one) await this.#take(spec, one.value, one.origin);
      else if (unset && 'value' in unset) this.#defaults.set(spec, unset.value);
    }
  }

  /** `needed` are the inputs for which no step can keep a stored value in place of `undefined`. */
  async takeRecorded(recorded: RecordedInputs | 'unreadable', needed: ReadonlySet<InputSpec>): Promise<void> {
    if (recorded === 'unreadable') this.#isUnreadable = true;
    else this.#recorded = recorded;
    const names = this.#specs.map(({ name }) => name);
    for (const name of this.#reset)
      if (!names.includes(name) && !plainIn(this.#recorded, name) && !noteIn(this.#recorded, name))
        this.#faults.set(name, describeStray(name, names));

    this.#forgetEarlierPreset();
    for (const spec of this.#recallable()) {
      const plain = plainIn(this.#recorded, spec.name);
      if (plain) {
        this.#recalled.add(spec);
        await this.#take(spec, plain.value, ' (as it was recorded)');
      } else if (!needed.has(spec) && this.#defaults.has(spec) && this.#defaults.get(spec) === undefined)
        this.#spared.add(spec);
    }
  }

  async takeReadBack(spec: InputSpec, found: ReadBack): Promise<void> {
    if (found === 'default') return;
    this.#sensitive.add(spec);
    if (
      found !== 'lost' &&
      (noteIn(this.#recorded, spec.name) || (await survivesSchema(spec, found.value)))
    ) {
      this.#recalled.add(spec);
      await this.#take(spec, found.value, ' (as it is in the cluster)');
    } else {
      this.#lost.add(spec);
      this.#defaults.delete(spec);
    }
  }

  /** Leaves those that have no default missing. */
  takeDefaults(): void {
    for (const spec of this.#open()) if (this.#defaults.has(spec)) this.#set(spec, this.#defaults.get(spec));
  }

  /**
   * Throws one error for all that are bad, unknown or, unless they `mayLack`, missing. A lost one that is not
   * `needed` stays unknown.
   */
  async settle({
    ask,
    mayLack,
    needed,
  }: Pick<InputSources, 'ask'> & { mayLack?: boolean; needed?: ReadonlySet<InputSpec> }): Promise<void> {
    const lacking = () => this.#open().filter((spec) => !this.#lost.has(spec) || needed?.has(spec));
    // Nobody should type answers for a run that is refused anyway.
    for (const spec of ask && this.#faults.size === 0 ? lacking() : [])
      if (!(await this.#askFor(spec, ask))) break;
    const missing = await Promise.all((mayLack ? [] : lacking()).map((spec) => this.#describeMissing(spec)));
    const faults = [...this.#faults.values(), ...missing];
    if (faults.length > 0) throw new SlipwayError('INVALID_INPUT', faults.join('\n'));
  }

  toRecord(recorded: RecordedInputs, { isInstalled }: { isInstalled: boolean }): RecordedInputs {
    const replaced = this.#ofEarlierPreset(recorded).flatMap(([name, { isCertain }]) =>
      isCertain ? name : [],
    );
    return nextRecord(recorded, {
      inputs: this.#specs.map((spec) => this.#describe(spec)),
      forgotten: [...this.#reset, ...replaced],
      presets: this.#presets,
      seen: this.#recorded,
      wasBlind: this.#isUnreadable && isInstalled,
    });
  }

  /** What the record should hold once every step has succeeded. */
  toFinalRecord(recorded: RecordedInputs): RecordedInputs {
    const names = [...this.#given.keys()].map(({ name }) => name);
    return withoutOlderSecrets(recorded, names);
  }

  #describe(spec: InputSpec): RunInput {
    const is = this.#isSecret(spec) ? 'secret' : 'plain';
    return {
      spec,
      given: this.#given.has(spec) ? { is, value: this.#given.get(spec) } : undefined,
      hasValue: this.#values.has(spec),
      isChosen: this.#given.has(spec) && !this.#recalled.has(spec),
      isSpared: this.#spared.has(spec),
      preset: this.#fromPreset.has(spec) ? this.#preset : undefined,
    };
  }

  /** A preset is a whole choice, so the one that is given replaces the one before, and not only some of its values. */
  #forgetEarlierPreset(): void {
    for (const [name, { preset, isCertain }] of this.#ofEarlierPreset(this.#recorded)) {
      const spec = this.#recallable().find((one) => one.name === name);
      if (spec && isCertain) this.#reset = [...this.#reset, name];
      else if (spec) this.#faults.set(spec, describeUncertain(name, preset));
    }
  }

  #ofEarlierPreset(recorded: RecordedInputs) {
    return this.#preset === undefined ? [] : [...setByPresets(recorded, this.#presets)];
  }

  #describeMissing(spec: InputSpec): Promise<string> {
    const loss = noteIn(this.#recorded, spec.name) ? 'noted' : 'traced';
    return describeMissing(
      { ...spec, secret: this.#isSecret(spec) },
      this.#lost.has(spec) ? loss : undefined,
    );
  }

  #recallable(): InputSpec[] {
    return this.#open().filter((spec) => !this.#reset.includes(spec.name) && !this.#unrecorded?.has(spec));
  }

  #isSecret(spec: InputSpec): boolean {
    return spec.secret === true || this.#sensitive.has(spec);
  }

  #open(): InputSpec[] {
    return this.#specs.filter((spec) => !this.#values.has(spec) && !this.#faults.has(spec));
  }

  #askFor(spec: InputSpec, ask: InputSources['ask']): Promise<boolean> {
    const question = { name: spec.name, description: spec.description, secret: this.#isSecret(spec) };
    return askUntilValid(ask, question, { isInUse: this.#lost.has(spec) }, (answer) =>
      this.#take(spec, answer, '').finally(() => this.#faults.delete(spec)),
    );
  }

  /** Resolves to what is wrong with the value, if anything is. */
  async #take(spec: InputSpec, value: unknown, origin: string): Promise<string | undefined> {
    const source = isOutput(value) ? sourceOf(value) : undefined;
    if (source?.from === 'sensitive') this.#sensitive.add(spec);
    const [given, secret] = [source?.from === 'sensitive' ? source.input : value, this.#isSecret(spec)];
    if (secret) this.#secrets.addGiven(given);
    const verdict = await accept({ ...spec, secret }, given);
    if ('fault' in verdict) {
      const fault = verdict.fault.replace(/\.$/, '');
      this.#faults.set(spec, `Input "${spec.name}"${origin} is not valid: ${fault}.`);
      return verdict.fault;
    }
    this.#given.set(spec, given);
    this.#set(spec, verdict.value);
    return undefined;
  }

  #set(spec: InputSpec, value: unknown): void {
    const isSensitive = this.#isSecret(spec) && value !== undefined;
    if (isSensitive) this.#secrets.addGiven(value);
    this.#values.set(spec, known(value, isSensitive));
  }
}
