import { abandonOnAbort, isSlipwayError, SlipwayError } from '#core';
import { assertDigest, isRemoteSource, type RemoteSource } from '#kube';
import { isInRegistry, isOtherBuild, kindOfVersion, needsProvenance, verifyChart } from '#helm';
import type { FullContext } from '../step/full-context.ts';
import {
  isDamaged,
  readCached,
  readProvenance,
  sha256Of,
  sourceCacheFolder,
  writeCached,
  type Content,
} from './cache.ts';
import { isProgram, nameOf, readCachedVersion } from './cached-versions.ts';
import { credentialsOf, describeSource, identityOf, isShortFor, keyOfSource } from './identity.ts';
import { LOCK_FILE, type Lock, type Pin } from './lock-file.ts';
import type { StepSources } from './step-sources.ts';

/** Does `work` once in a run for each key, for all the steps that ask. What fails is tried anew. */
export type Once = <T>(key: string, work: () => Promise<T>) => Promise<T>;

/** Downloads a source. `pin` says which version of a chart is meant. */
export type Download = (
  source: RemoteSource,
  context: FullContext,
  once: Once,
  pin: Pin | undefined,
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
      .filter(
        ({ node }) => this.#options.folder === undefined && !Object.hasOwn(unpinned ?? {}, node.step.id),
      )
      .flatMap(({ sources }) => sources.filter(isRemoteSource).map(identityOf))
      .filter((identity) => !pins.has(keyOfSource(identity)));
    for (const pin of pins.values())
      if (unknown.some((identity) => isShortFor(pin, identity))) this.#doubted.add(pin);
  }

  /** A pin that disagrees with the plan's own digest is older than that. One of another build was never right. */
  async pinOf(source: RemoteSource): Promise<Pin | undefined> {
    const pin = (await this.#readLock()).pins.get(keyOfSource(identityOf(source)));
    if (source.type === 'chart' && !isInRegistry(source) && isOtherBuild(source.version, pin?.version))
      return undefined;
    const declared = declaredDigestOf(source);
    return declared === undefined || declared === pin?.sha256 ? pin : undefined;
  }

  /** Throws for a source that `--frozen` refuses. */
  async assertLocked(source: RemoteSource): Promise<void> {
    if (!this.#options.frozen || (await this.pinOf(source))) return;
    const isSecret = this.holdsSecret(source);
    if (isSecret && declaredDigestOf(source)) return;
    throw new SlipwayError(
      'NOT_LOCKED',
      `${describeSource(identityOf(source))} is not in ${LOCK_FILE}, and --frozen is set. ${isSecret ? UNPINNABLE : 'Run "slipway lock".'}`,
    );
  }

  /**
   * `afresh`: for the lock file, which takes no word of the cache's for what a version holds.
   * `apart`: for a look ahead of a step that may publish the source. The run remembers nothing of it, not even an index.
   */
  async fetch(
    source: RemoteSource,
    context: FullContext,
    { afresh = false, apart = false } = {},
  ): Promise<Content> {
    await this.assertLocked(source);
    const { offline } = this.#options;
    const label = describeSource(identityOf(source));
    const [pin, declared] = [await this.pinOf(source), declaredDigestOf(source)];
    const isSecret = !pin && this.holdsSecret(source);
    const sha256 = pin?.sha256 ?? declared;
    const name = sha256 === undefined ? await nameOf(source) : undefined;
    const isDoubted = pin !== undefined && this.#doubted.has(pin);
    const once: Once = apart ? (_key, work) => work() : this.#onceFor(context.signal);

    const mayBeCached = pin
      ? !isDoubted
      : offline || (!afresh && (sha256 !== undefined || isSettled(source)));
    const cached = mayBeCached ? await this.#fromCache(source, sha256, context) : undefined;
    if (cached) return pin ? { ...cached, version: pin.version } : cached;
    if (offline) {
      const remedy = isDoubted
        ? `Its entry in ${LOCK_FILE} may be another address's: run "slipway lock".`
        : (sha256 ?? name)
          ? 'Run once without --offline.'
          : isSecret
            ? UNPINNABLE
            : 'Run "slipway lock", which also fills the cache.';
      const subject = needsProvenance(source) ? `${label}, with its signature,` : label;
      const state = sha256 !== undefined && (await isDamaged(sha256)) ? 'is damaged' : 'is not';
      throw new SlipwayError(
        'NOT_CACHED',
        `${subject} ${state} in the cache, and --offline is set. ${remedy}`,
      );
    }

    const download = async (): Promise<Content> => {
      const downloaded = await this.#options
        .download(source, context, once, pin)
        .catch(async (error: unknown) => {
          throw afresh || name === undefined ? error : await withOfflineHint(error, source);
        });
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
      ? download()
      : once(JSON.stringify([identityOf(source), stable, verifyingArgsOf(source)]), download);
  }

  /** With `--verify`, a cached chart counts only if its cached signature holds under today's keyring. */
  async #fromCache(
    source: RemoteSource,
    sha256: string | undefined,
    context: FullContext,
  ): Promise<Content | undefined> {
    const { folder, offline } = this.#options;
    const readFrom = async (place: string | undefined) => {
      const bytes = sha256 !== undefined && place !== undefined && (await readCached(sha256, [place]));
      return bytes ? { bytes, sha256 } : undefined;
    };
    // A bundle's charts were verified as it was made, and its user has no keyring.
    const packed = await readFrom(folder);
    if (packed) return packed;
    const isByName = sha256 === undefined || isProgram(source);
    const content = await (isByName ? readCachedVersion(source) : readFrom(sourceCacheFolder()));
    if (!content || !needsProvenance(source)) return content;
    const provenance = await readProvenance(content.sha256);
    if (!provenance) return undefined;
    try {
      const key = JSON.stringify([content.sha256, verifyingArgsOf(source)]);
      await this.#onceFor(context.signal)(key, () => verifyChart(content.bytes, provenance, source, context));
      return content;
    } catch (error) {
      if (offline || context.signal.aborted) throw error;
      // It may have been signed again.
      return undefined;
    }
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

/** Whether the cache may answer for a source that has no digest in the plan or in the lock file. */
function isSettled(source: RemoteSource): boolean {
  return source.type === 'chart' && (source.mayBeCached === true || kindOfVersion(source) === 'digest');
}

async function withOfflineHint(error: unknown, source: RemoteSource): Promise<unknown> {
  if (!isSlipwayError(error) || needsProvenance(source) || !(await readCachedVersion(source))) return error;
  return new SlipwayError(
    error.code,
    `${error.message}\nThe cache has an earlier copy, which --offline takes.`,
  );
}

/** A step that verifies a chart shares no work with one that does not, or that has another keyring. */
function verifyingArgsOf(source: RemoteSource): readonly string[] | undefined {
  return 'args' in source && needsProvenance(source) ? source.args : undefined;
}

function declaredDigestOf(source: RemoteSource): string | undefined {
  return 'sha256' in source ? source.sha256?.toLowerCase() : undefined;
}
