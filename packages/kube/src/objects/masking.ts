import { isPlainObject, Secrets } from '#core';
import { describeRef, isCrd, refOf, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { secretValuesOf } from '../objects/secret-data.ts';

/** Objects come past many times, as in each snapshot of a watch. */
const noticed = new WeakSet<object>();

/** What one step tells the run about secrets, and about names that are none. */
export class Masking {
  readonly #run: Secrets;
  #given: readonly unknown[];
  #own: Secrets | undefined;
  readonly #learnt: string[] = [];

  constructor(run: Secrets, given: readonly unknown[]) {
    this.#run = run;
    this.#given = given;
  }

  /** The secrets among the step's options. */
  get given(): (string | number)[] {
    return this.#given.filter(
      (one): one is string | number =>
        (typeof one === 'string' || typeof one === 'number') && one !== '' && !this.#run.isDisclosed(one),
    );
  }

  /** Whether the step has been given a secret, or has made or looked up one. */
  get hasSecrets(): boolean {
    return this.#learnt.length > 0 || this.#given.length > 0;
  }

  /** Adds secrets that the step has read from elsewhere, such as a SOPS file. */
  give(secrets: readonly unknown[]): void {
    this.#run.addGiven(secrets);
    this.#given = [...this.#given, ...secrets];
    this.#own?.add(secrets);
  }

  /** Masks what the step has made of its secrets, as a chart does when it encodes one. */
  learn(texts: readonly string[]): void {
    this.#run.add(texts);
    this.#ownSecrets().add(texts);
    for (const text of texts) this.#learnt.push(text);
  }

  /** Goes on from what was learnt while the step's changes were proposed. */
  inherit(earlier: Masking): void {
    this.give(earlier.#given.filter((one) => !this.#given.includes(one)));
    this.learn(earlier.#learnt);
  }

  scrub(text: string): string {
    return this.#run.scrub(text);
  }

  scrubData(value: unknown): unknown {
    return this.#run.scrubData(value);
  }

  disclose(text: string): void {
    this.#run.disclose(text);
  }

  /** For the record: where the step's secrets stand in `value`. */
  fingerprint(value: unknown): string[] | undefined {
    const prints = this.hasSecrets ? this.#ownSecrets().fingerprint(value) : [];
    return prints.length > 0 ? prints : undefined;
  }

  /** Masks the secrets of earlier runs that `value` still holds. */
  recognise(value: unknown): void {
    this.#run.recognise(value);
  }

  /** Learns an object's secrets, which are masked from now on, and its names, which are not. */
  readonly notice = (object: KubeObject): void => {
    if (!object.metadata?.name || noticed.has(object)) return;
    noticed.add(object);
    this.#run.add(secretValuesOf(object));
    addNames(this.#run, refOf(object));
    if (isCrd(object)) return;
    for (const name of containerNamesIn(object.spec)) this.#run.names.add(name);
    if (this.#run.expectsAny)
      this.recognise({ ...object, metadata: { ...object.metadata, managedFields: undefined } });
  };

  #ownSecrets(): Secrets {
    if (!this.#own) (this.#own = new Secrets()).add(this.given);
    return this.#own;
  }
}

export function addNames({ names }: Secrets, ref: ObjectRef): void {
  const { kind, name, namespace } = ref;
  for (const spelling of [name, describeRef(ref), `${kind}/${name}`, `${kind.toLowerCase()}/${name}`])
    names.add(spelling);
  if (namespace) for (const spelling of [namespace, `${namespace}/${name}`]) names.add(spelling);
}

/** The containers at any depth of a spec, and their images. */
function containerNamesIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(containerNamesIn);
  if (!isPlainObject(value)) return [];
  if (typeof value.image !== 'string') return Object.values(value).flatMap(containerNamesIn);
  return typeof value.name === 'string' ? [value.image, value.name] : [value.image];
}
