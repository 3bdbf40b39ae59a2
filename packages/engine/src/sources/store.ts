import { scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { abandonOnAbort, SlipwayError } from '#core';
import { assertDigest, isRemoteSource, type RemoteSource } from '#kube';
import type { FullContext } from '../step/full-context.ts';
import { readCached, readCachedAs, sha256Of, sourceCacheFolder, writeCached, type Content } from './cache.ts';
import {
  credentialsOf,
  describeSource,
  identityOf,
  isOneVersion,
  isShortFor,
  keyOfSource,
} from './identity.ts';
import { LOCK_FILE, type Lock, type Pin } from './lock-file.ts';
import type { StepSources } from './step-sources.ts';

/** Does `work` once in a run for each key, for all the steps that ask. What fails is tried anew. */
export type Once = <T>(key: string, work: () => Promise<T>) => Promise<T>;

/** Downloads a source. A chart comes with the very version that it is to have, where that is known. */
export type Download = (
  source: RemoteSource,
  context: FullContext,
  once: Once,
) => Promise<Omit<Content, 'sha256'>>;

export interface StoreOptions {
  readonly download: Download;
  readonly readLock: () => Promise<Lock | undefined>;
  readonly scrub: (text: string) => string;
  readonly frozen?: boolean | undefined;
  readonly offline?: boolean | undefined;
  /** A bundle's own cache. */
  readonly folder?: string | undefined;
}

const UNPINNABLE = 'An address that holds a secret cannot be locked: give the source a "sha256" in the plan.';

/** A source's content is not what the lock file says. */
export class DigestError extends SlipwayError {}

/** The sources of one run: as the lock file pins them, from the cache if that has them, and else from the network. */
export class SourceStore {
  readonly #options: StoreOptions;
  readonly #underWay = new Map<string, { result: Promise<unknown>; signal: AbortSignal }>();
  readonly #doubted = new Set<Pin>();
  #lock: Promise<{ pins: Map<string, Pin>; unpinned: Lock['unpinned'] }> | undefined;

  constructor(options: StoreOptions) {
    this.#options = options;
  }

  /** Whether anything may have to be refused before a run. */
  async isStrict(): Promise<boolean> {
    return (
      this.#options.frozen === true ||
      this.#options.offline === true ||
      (await this.#readLock()).pins.size > 0
    );
  }

  /** Such a source is never pinned or packed. */
  holdsSecret(source: RemoteSource): boolean {
    const key = keyOfSource(identityOf(source));
    return credentialsOf(source).length > 0 || this.#options.scrub(key) !== key;
  }

  /** A pin that may have been made for another of the plan's addresses is checked against its server. */
  async compareWith(steps: readonly StepSources[]): Promise<void> {
    const { pins, unpinned } = await this.#readLock();
    const unknown = steps
      .filter(({ node }) => this.#options.folder === undefined && !unpinned?.[node.step.id])
      .flatMap(({ sources }) => sources.filter(isRemoteSource).map(identityOf))
      .filter((identity) => !pins.has(keyOfSource(identity)));
    for (const pin of pins.values())
      if (unknown.some((identity) => isShortFor(pin, identity))) this.#doubted.add(pin);
  }

  /** A pin that disagrees with the plan's own digest is older than that. */
  async pinOf(source: RemoteSource): Promise<Pin | undefined> {
    const pin = (await this.#readLock()).pins.get(keyOfSource(identityOf(source)));
    const declared = declaredDigestOf(source);
    return declared === undefined || declared === pin?.sha256 ? pin : undefined;
  }

  /** `afresh`: for the lock file, which takes no word of the cache's for what a version holds. */
  async fetch(source: RemoteSource, context: FullContext, { afresh = false } = {}): Promise<Content> {
    const { frozen, offline, folder } = this.#options;
    const label = describeSource(identityOf(source));
    const [pin, declared] = [await this.pinOf(source), declaredDigestOf(source)];
    const isSecret = !pin && this.holdsSecret(source);
    if (frozen && !pin && !(isSecret && declared))
      throw new SlipwayError(
        'NOT_LOCKED',
        `${label} is not in ${LOCK_FILE}, and --frozen is set. ${isSecret ? UNPINNABLE : 'Run "slipway lock".'}`,
      );
    const sha256 = pin?.sha256 ?? declared;
    // A signature is checked as the chart is pulled.
    const asksAnew =
      afresh ||
      (source.type === 'chart' && (source.refresh === true || source.args?.includes('--verify') === true));
    const name = sha256 === undefined ? await nameOf(source) : undefined;
    const isDoubted = pin !== undefined && this.#doubted.has(pin);

    const once = this.#onceFor(context.signal);
    const obtain = async (): Promise<Content> => {
      const mayBeCached = offline || !asksAnew;
      const bytes =
        sha256 !== undefined &&
        (pin ? !isDoubted : mayBeCached) &&
        (await readCached(sha256, [folder ?? [], sourceCacheFolder()].flat()));
      if (bytes) return { bytes, sha256, version: pin?.version };
      const known = sha256 === undefined && name !== undefined && mayBeCached && (await readCachedAs(name));
      if (known) return known;
      if (offline) {
        const remedy = isDoubted
          ? `Its entry in ${LOCK_FILE} may be another address's: run "slipway lock".`
          : (sha256 ?? name)
            ? 'Run once without --offline.'
            : isSecret
              ? UNPINNABLE
              : 'Run "slipway lock", which also fills the cache.';
        throw new SlipwayError('NOT_CACHED', `${label} is not in the cache, and --offline is set. ${remedy}`);
      }

      const downloaded = await this.#options.download(atVersion(source, pin), context, once);
      const content = { ...downloaded, sha256: sha256Of(downloaded.bytes) };
      if (declared !== undefined) assertDigest(content.bytes, declared, label);
      if (pin && content.sha256 !== pin.sha256)
        throw new DigestError(
          'DOWNLOAD_FAILED',
          `${label} has changed: its SHA-256 is ${content.sha256}, and ${LOCK_FILE} has ${pin.sha256}. If that is meant, run "slipway lock --upgrade".`,
        );
      // What nothing pins would never be read again, and may hold secrets.
      if (afresh || sha256 !== undefined || source.type === 'chart')
        await writeCached(content, name ?? (await nameOf(source, content.version)));
      return content;
    };
    // What may change is fetched for each step, since an earlier one may publish it.
    const stable = sha256 ?? name;
    return stable === undefined
      ? obtain()
      : once(JSON.stringify([identityOf(source), stable, asksAnew]), obtain);
  }

  #readLock() {
    return (this.#lock ??= this.#options.readLock().then((lock) => ({
      pins: new Map(lock?.sources.map((pin) => [keyOfSource(pin), pin])),
      unpinned: lock?.unpinned,
    })));
  }

  #onceFor(signal: AbortSignal): Once {
    const once: Once = async <T>(key: string, work: () => Promise<T>): Promise<T> => {
      const shared = this.#underWay.get(key) ?? { result: work(), signal };
      this.#underWay.set(key, shared);
      try {
        return (await abandonOnAbort(shared.result, signal)) as T;
      } catch (error) {
        if (signal.aborted && shared.signal !== signal) throw error;
        if (this.#underWay.get(key) === shared) this.#underWay.delete(key);
        // The step that began it has ended, which says nothing of the source.
        if (shared.signal.aborted && !signal.aborted) return once(key, work);
        throw error;
      }
    };
    return once;
  }
}

/** What the cache knows one version of a chart by. The login is part of it, as another may get another chart. */
async function nameOf(source: RemoteSource, resolved?: string): Promise<string | undefined> {
  if (source.type !== 'chart') return undefined;
  const exact = { ...source, version: resolved ?? source.version ?? source.installed };
  if (!isOneVersion(exact)) return undefined;
  const [identity, { credentials }] = [identityOf(exact), source];
  if (!credentials && credentialsOf(source).length === 0) return keyOfSource(identity);
  // A slow hash, so that a file's name does not give a password away.
  const secret = JSON.stringify([identity, credentials?.username, credentials?.password]);
  return ((await promisify(scrypt)(secret, describeSource(identity), 32)) as Buffer).toString('hex');
}

function declaredDigestOf(source: RemoteSource): string | undefined {
  return 'sha256' in source ? source.sha256?.toLowerCase() : undefined;
}

function atVersion(source: RemoteSource, pin: Pin | undefined): RemoteSource {
  const isTagged = source.type === 'chart' && /[:@][^/]*$/.test(source.chart.replace(/^\w+:\/\/[^/]*/, ''));
  return source.type !== 'chart' || isTagged
    ? source
    : { ...source, version: pin?.version ?? source.version ?? source.installed };
}
