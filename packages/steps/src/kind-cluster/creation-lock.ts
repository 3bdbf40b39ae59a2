import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { mkdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cacheFolder } from 'slipway/define';
import { notYet } from 'slipway/kube';
import { lockFailure } from './errors.ts';
import type { NodeContainer } from './nodes.ts';

/** By then a killed run's `kind` has been stopped too. */
const STALE_MS = 10_000;
/** proper-lockfile would unlock as the process exits, when its `kind` may still be at work. */
const WITHOUT_UNLOCK_AT_EXIT = { ...fs, rmdirSync() {} };

/** From when to when a run that has died was creating the cluster, in milliseconds since 1970. */
export interface Remains {
  readonly token: string;
  readonly since: number;
  readonly until: number;
}

/**
 * Lets one run at a time create or delete a cluster. It never waits: the step retries, until its signal aborts.
 * The file that it locks exists for as long as the cluster is unfinished, and says who began it, and when.
 */
export class CreationLock {
  readonly #cluster: string;
  readonly #part: string;
  readonly #path: string;
  #unlock: (() => Promise<void>) | undefined;
  #loss: Error | undefined;

  /** With `part`, it is the lock of the cluster's registry. */
  constructor(cluster: string, part?: 'registry') {
    this.#cluster = cluster;
    this.#part = part ? `the ${part} of ` : '';
    this.#path = join(cacheFolder(), 'kind', `${cluster}.${part ?? 'unfinished'}`);
  }

  /** Throws, as something to wait for, while another run has it. Resolves to what a dead one has left. */
  async inspect(): Promise<Remains | undefined> {
    const renewedAt = await modifiedAt(`${this.#path}.lock`);
    const { pid, since, token } = await this.#read();
    if (Date.now() - renewedAt < STALE_MS) throw this.#busy(pid);
    if (token === undefined) return undefined;
    return { token, since, until: Math.max(renewedAt, await modifiedAt(this.#path)) + STALE_MS };
  }

  async take(remains: Remains | undefined): Promise<void> {
    try {
      await this.#lock();
      // If another run has had the lock since `inspect`, what was seen then no longer holds.
      if ((await this.#read()).token !== remains?.token) throw this.#busy();
      // It keeps the dead run's start, since this one may die before it has cleared that one's containers away.
      await writeFile(this.#path, `${process.pid} ${remains?.since ?? Date.now()} ${randomUUID()}`);
    } catch (error) {
      await this.#unlock?.();
      const isBusy = ['ELOCKED', 'LOCKED'].includes((error as NodeJS.ErrnoException).code ?? '');
      throw isBusy ? this.#busy() : lockFailure(this.#cluster, 'could not be taken', error as Error);
    }
  }

  /** Throws if the lock was lost meanwhile, since another run may then have been at work too. */
  async release({ isFinished }: { isFinished: boolean }): Promise<void> {
    if (this.#loss) throw lockFailure(this.#cluster, 'was lost', this.#loss);
    const recording = isFinished
      ? rm(this.#path, { force: true })
      : utimes(this.#path, new Date(), new Date());
    await recording.finally(this.#unlock);
  }

  async #lock(): Promise<void> {
    // Importing it adds signal handlers to the process.
    const { lock } = await import('proper-lockfile');
    const onCompromised = (error: Error) => (this.#loss = error);
    const options = { realpath: false, stale: STALE_MS, update: 1000, onCompromised };
    await mkdir(dirname(this.#path), { recursive: true });
    // Two runs that find a stale lock at the same moment could both take it over, so they take turns.
    const endTurn = await lock(`${this.#path}.turn`, options);
    try {
      this.#unlock = await lock(this.#path, { ...options, fs: WITHOUT_UNLOCK_AT_EXIT });
    } finally {
      await endTurn();
    }
  }

  async #read() {
    const [pid, since, token] = (await readFile(this.#path, 'utf8').catch(() => '')).split(' ');
    return { pid, since: Number(since), token };
  }

  #busy(pid?: string): Error {
    return notYet(
      `another run${pid ? `, process ${pid},` : ''} is creating ${this.#part}the cluster "${this.#cluster}"`,
      'LOCKED',
    );
  }
}

/** Containers from any other time are someone's own cluster, made under the same name. */
export function areLeftBy({ since, until }: Remains, nodes: readonly NodeContainer[]): boolean {
  return nodes.length > 0 && nodes.every(({ createdAt }) => createdAt >= since - 1000 && createdAt <= until);
}

async function modifiedAt(path: string): Promise<number> {
  return (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
}
