import { gunzipSync, gzipSync } from 'node:zlib';
import { commandLine, makeSalt, messageOf, SlipwayError } from '#core';
import { hasStatus, ignoreStatus, type BuiltIn, type Kube } from '#kube';
import { digest, type Install } from '../ownership/install.ts';
import { grantedNames, namesIn, readByName } from './by-name.ts';
import type { StoredEntry } from './entry.ts';
import { fromFormat1 } from './format-1.ts';
import { headName, indexName, isSpareName } from './names.ts';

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

/**
 * The record as Secrets: one for each step, and further parts where that is not enough. RBAC cannot limit a list
 * to one install, so under the least role they are read by name. From then on, every run keeps an index of them.
 */
export class RecordStorage {
  readonly #withClient: WithClient;
  readonly #install: Install;
  /** The Secrets of each step, its head first. */
  readonly #namesOf = new Map<string, readonly [head: string, ...parts: string[]]>();
  /** The Secrets that exist, or are about to. */
  readonly #taken = new Set<string>();
  /** Set for a user who may use only these. */
  #granted: ReadonlySet<string> | undefined;
  /** The heads that the index lists, where one is kept. */
  #indexed: readonly string[] | undefined;
  #indexing: Promise<void> = Promise.resolve();
  #strays: readonly string[] = [];

  constructor(withClient: WithClient, install: Install) {
    this.#withClient = withClient;
    this.#install = install;
  }

  /** The Secrets that `load` has found. */
  get names(): string[] {
    return [...this.#taken];
  }

  async load(freshSalt = makeSalt()): Promise<LoadedRecord> {
    const secrets = await this.#read();
    try {
      return this.#open(secrets, freshSalt);
    } catch (error) {
      // Reads by name are no snapshot, so another run may have replaced a part between two of them.
      if (!this.#granted) throw error;
      return this.#open(await this.#read(), freshSalt);
    }
  }

  /** Parts go first, under new names, so that a reader sees the old entry or the new one, whole. */
  async save(entry: StoredEntry): Promise<void> {
    const { step } = entry;
    const packed = gzipSync(JSON.stringify(entry));
    const [head, ...old] = this.#namesOf.get(step) ?? [this.#take(headName(this.#install, step), step)];
    this.#namesOf.set(step, [head, ...old]);
    await this.#updateIndex();
    const parts: string[] = [];
    for (let start = PART_BYTES; start < packed.length; start += PART_BYTES) {
      const part = packed.subarray(start, start + PART_BYTES);
      parts.push(this.#take(`${headName(this.#install, step)}.${digest(part, 8)}`, step));
      await this.#write(parts.at(-1) ?? '', { entry: part });
    }
    const content = { entry: packed.subarray(0, PART_BYTES), parts: Buffer.from(JSON.stringify(parts)) };
    await this.#write(head, content, { [STEP]: step });
    this.#namesOf.set(step, [head, ...parts]);
    await this.#delete(old.filter((name) => !parts.includes(name)));
  }

  async erase(step: string): Promise<void> {
    const names = this.#namesOf.get(step);
    if (!names) return;
    await this.#delete(names);
    this.#namesOf.delete(step);
    await this.#updateIndex();
  }

  /** Deletes the parts that a killed run wrote and never came to use, and brings the index up to date. */
  async sweep(): Promise<void> {
    await this.#delete(this.#strays);
    await this.#updateIndex();
  }

  async #read(): Promise<Secret[]> {
    const install = this.#install;
    const { stateNamespace: namespace, name } = install;
    return this.#withClient(async (kube) => {
      try {
        return await kube.list('secrets', { namespace, selector: { [RECORD_LABEL]: name } });
      } catch (error) {
        this.#granted = hasStatus(error, 403) ? await grantedNames(kube, install) : undefined;
        if (!this.#granted) throw error;
        const secrets = await readByName(kube, install, this.#granted);
        return secrets.filter(({ metadata }) => metadata.labels?.[RECORD_LABEL] === name);
      }
    });
  }

  #open(secrets: readonly Secret[], freshSalt: string): LoadedRecord {
    for (const secret of secrets) this.#assertKnownFormat(secret);
    const byName = new Map(secrets.map((secret) => [secret.metadata.name, secret]));
    const index = byName.get(indexName(this.#install));
    this.#indexed = index ? namesIn(index, 'heads') : this.#granted && [];
    this.#namesOf.clear();
    const stored = secrets.filter(isHead).map((head) => ({ head, entry: this.#decode(head, byName) }));
    const used = new Set([...this.#namesOf.values()].flat());
    this.#strays = secrets.filter((one) => one !== index && !used.has(nameOf(one))).map(nameOf);
    for (const name of byName.keys()) this.#taken.add(name);
    const salt = stored.find(({ entry }) => entry.salt)?.entry.salt ?? freshSalt;
    const old = stored.filter(({ head }) => head.metadata.labels?.[FORMAT_LABEL] === '1');
    const migrated = new Set(old.map(({ entry }) => entry.step));
    const entries = stored.map(({ entry }) => (migrated.has(entry.step) ? fromFormat1(entry, salt) : entry));
    return { entries, salt, migrated };
  }

  /** The name itself, or a spare one where this user may not write it. */
  #take(wanted: string, step: string): string {
    const granted = this.#granted;
    const isFree = (name: string) => isSpareName(name) && !this.#taken.has(name);
    const name = !granted || granted.has(wanted) ? wanted : [...granted].find(isFree);
    if (name === undefined)
      throw new SlipwayError(
        'FORBIDDEN',
        `this user's role names no Secret for the record of the step "${step}". Run "${commandLine('role')}" or "${commandLine('job')}" again, and apply what it prints.`,
      );
    this.#taken.add(name);
    return name;
  }

  /** A head is listed before it is written, and until it is deleted. */
  #updateIndex(): Promise<void> {
    const update = async () => {
      if (!this.#indexed) return;
      const heads = [...this.#namesOf.values()].map(([head]) => head).toSorted();
      if (heads.join() === this.#indexed.join()) return;
      const name = indexName(this.#install);
      if (heads.length === 0) await this.#delete([name]);
      else await this.#write(name, { heads: Buffer.from(JSON.stringify(heads)) });
      this.#indexed = heads;
    };
    return (this.#indexing = this.#indexing.then(update, update));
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
    for (const name of names) {
      await this.#withClient((kube) => kube.delete(`secret/${name}`, { namespace }));
      this.#taken.delete(name);
    }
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
      this.#namesOf.set(entry.step, [nameOf(head), ...parts]);
      return entry;
    } catch (error) {
      throw new SlipwayError(
        'RECORD_FORMAT',
        `the record of the step "${head.metadata.annotations?.[STEP]}" is damaged (${messageOf(error)}). Delete the Secret ${head.metadata.namespace}/${nameOf(head)}, and "up" records the step anew.`,
      );
    }
  }
}

/** A record as it is now, and the names of its Secrets. It takes no lock. */
export async function readRecord(
  kube: Kube,
  install: Install,
): Promise<{ entries: readonly StoredEntry[]; names: string[] }> {
  const store = new RecordStorage((use) => use(kube), install);
  return { entries: (await store.load()).entries, names: store.names };
}

type InstallName = Pick<Install, 'name' | 'stateNamespace'>;

/** The installs that have a record in a cluster. */
export function findInstalls(kube: Kube): Promise<Pick<Install, 'name' | 'stateNamespace'>[]> {
  return listInstalls(kube, { allNamespaces: true });
}

/** The same, but for a user who may not list all Secrets it looks in those of these namespaces that it may. */
export async function findInstallsIn(kube: Kube, namespaces: readonly string[]): Promise<InstallName[]> {
  const lookIn = (namespace: string) => listInstalls(kube, { namespace }).catch(ignoreStatus(403));
  const all = await findInstalls(kube).catch(ignoreStatus(403));
  return all ?? (await Promise.all(namespaces.map(lookIn))).flatMap((some) => some ?? []);
}

export async function listInstalls(
  kube: Kube,
  where: { namespace?: string; allNamespaces?: boolean },
): Promise<InstallName[]> {
  const secrets = await kube
    .quietly()
    .list('secrets', { ...where, selector: RECORD_LABEL, metadataOnly: true });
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
