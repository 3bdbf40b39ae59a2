import { gunzipSync, gzipSync } from 'node:zlib';
import { makeSalt, messageOf, SlipwayError } from '#core';
import type { BuiltIn, Kube } from '#kube';
import { digest, type Install } from '../ownership/install.ts';
import type { StoredEntry } from './entry.ts';
import { fromFormat1 } from './format-1.ts';

/** A release that knows only format 1 would take each keyed digest for a change, and repeat every `once` task. */
const FORMAT = 2;
const RECORD_LABEL = 'slipway/record';
const FORMAT_LABEL = 'slipway/format';
const STEP = 'slipway/step';
/** A Secret may hold 1 MiB. */
const PART_BYTES = 768 * 1024;

type Secret = BuiltIn<'Secret'>;

/** Lends a client for one request, and bounds how long that may take. */
export type WithClient = <T>(use: (kube: Kube) => Promise<T>) => Promise<T>;

export interface LoadedRecord {
  readonly entries: readonly StoredEntry[];
  readonly salt: string;
  /** The steps whose entries are still stored in an older format. */
  readonly migrated: ReadonlySet<string>;
}

/** The record as Secrets: one for each step, and further parts where that is not enough. */
export class RecordStore {
  readonly #withClient: WithClient;
  readonly #install: Install;
  readonly #partsOf = new Map<string, readonly string[]>();
  #strays: readonly string[] = [];

  constructor(withClient: WithClient, install: Install) {
    this.#withClient = withClient;
    this.#install = install;
  }

  async load(): Promise<LoadedRecord> {
    const { stateNamespace: namespace, name } = this.#install;
    const secrets = await this.#withClient((kube) =>
      kube.list('secrets', { namespace, selector: { [RECORD_LABEL]: name } }),
    );
    for (const secret of secrets) this.#assertKnownFormat(secret);
    const byName = new Map(secrets.map((secret) => [secret.metadata.name, secret]));
    const stored = secrets.filter(isHead).map((head) => ({ head, entry: this.#decode(head, byName) }));
    const used = new Set([...this.#partsOf.values()].flat());
    this.#strays = secrets.filter((one) => !isHead(one) && !used.has(one.metadata.name)).map(nameOf);
    const salt = stored.find(({ entry }) => entry.salt)?.entry.salt ?? makeSalt();
    const old = stored.filter(({ head }) => head.metadata.labels?.[FORMAT_LABEL] === '1');
    const migrated = new Set(old.map(({ entry }) => entry.step));
    const entries = stored.map(({ entry }) => (migrated.has(entry.step) ? fromFormat1(entry, salt) : entry));
    return { entries, salt, migrated };
  }

  /** Parts go first, under new names, so that a reader sees the old entry or the new one, whole. */
  async save(entry: StoredEntry): Promise<void> {
    const { step } = entry;
    const packed = gzipSync(JSON.stringify(entry));
    const parts: string[] = [];
    for (let start = PART_BYTES; start < packed.length; start += PART_BYTES) {
      const part = packed.subarray(start, start + PART_BYTES);
      parts.push(`${this.#headOf(step)}.${digest(part, 8)}`);
      await this.#write(parts.at(-1) ?? '', { entry: part });
    }
    const head = { entry: packed.subarray(0, PART_BYTES), parts: Buffer.from(JSON.stringify(parts)) };
    await this.#write(this.#headOf(step), head, { [STEP]: step });
    const old = this.#partsOf.get(step) ?? [];
    this.#partsOf.set(step, parts);
    await this.#delete(old.filter((name) => !parts.includes(name)));
  }

  async erase(step: string): Promise<void> {
    const parts = this.#partsOf.get(step);
    if (!parts) return;
    await this.#delete([this.#headOf(step), ...parts]);
    this.#partsOf.delete(step);
  }

  /** Deletes the parts that a killed run wrote and never came to use. */
  sweep(): Promise<void> {
    return this.#delete(this.#strays);
  }

  #headOf(step: string): string {
    return `slipway.${this.#install.name}.${digest(step, 8)}`;
  }

  async #write(name: string, content: Record<string, Buffer>, annotations?: Record<string, string>) {
    const labels = { [RECORD_LABEL]: this.#install.name, [FORMAT_LABEL]: String(FORMAT) };
    const metadata = { name, namespace: this.#install.stateNamespace, labels, annotations };
    const data = Object.fromEntries(
      Object.entries(content).map(([key, bytes]) => [key, bytes.toString('base64')]),
    );
    const secret = { apiVersion: 'v1', kind: 'Secret', type: 'slipway/record', metadata, data };
    await this.#withClient((kube) => kube.apply(secret, { force: true }));
  }

  async #delete(names: readonly string[]): Promise<void> {
    const { stateNamespace: namespace } = this.#install;
    for (const name of names) await this.#withClient((kube) => kube.delete(`secret/${name}`, { namespace }));
  }

  #assertKnownFormat({ metadata }: Secret): void {
    const format = metadata.labels?.[FORMAT_LABEL];
    if (format === '1' || format === String(FORMAT)) return;
    throw new SlipwayError(
      'RECORD_FORMAT',
      `the record of "${this.#install.instance}" has format ${format}, and this Slipway knows format ${FORMAT}. A newer Slipway wrote it: upgrade this one.`,
    );
  }

  #decode(head: Secret, byName: ReadonlyMap<string, Secret>): StoredEntry {
    const bytesOf = (secret: Secret | undefined, key: string) =>
      Buffer.from(secret?.data?.[key] ?? '', 'base64');
    try {
      const parts = JSON.parse(bytesOf(head, 'parts').toString()) as string[];
      const chunks = [head, ...parts.map((name) => byName.get(name))].map((one) => bytesOf(one, 'entry'));
      const entry = JSON.parse(gunzipSync(Buffer.concat(chunks)).toString()) as StoredEntry;
      this.#partsOf.set(entry.step, parts);
      return entry;
    } catch (error) {
      throw new SlipwayError(
        'RECORD_FORMAT',
        `the record of the step "${head.metadata.annotations?.[STEP]}" is damaged (${messageOf(error)}). Delete the Secret ${head.metadata.namespace}/${nameOf(head)}, and "up" records the step anew.`,
      );
    }
  }
}

/** The installs that have a record in a cluster. */
export async function findInstalls(kube: Kube): Promise<Pick<Install, 'name' | 'stateNamespace'>[]> {
  const secrets = await kube
    .quietly()
    .list('secrets', { allNamespaces: true, selector: RECORD_LABEL, metadataOnly: true });
  const installs = secrets.map(({ metadata: { labels = {}, namespace = '' } }) => ({
    name: labels[RECORD_LABEL] ?? '',
    stateNamespace: namespace,
  }));
  return [...new Map(installs.map((one) => [`${one.stateNamespace}/${one.name}`, one])).values()];
}

function isHead({ data }: Secret): boolean {
  return data?.parts !== undefined;
}

function nameOf({ metadata }: Secret): string {
  return metadata.name;
}
