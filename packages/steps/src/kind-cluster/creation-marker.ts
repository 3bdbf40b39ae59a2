import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cacheFolder, systemCodeOf } from '#core';

/**
 * A file that exists while a run creates a cluster. It keeps two runs from creating one cluster, and
 * shows that a creation was killed, which its containers alone may not.
 */
export class CreationMarker {
  readonly #path: string;

  constructor(cluster: string) {
    this.#path = join(cacheFolder(), 'kind', `${cluster}.creating`);
  }

  async state(): Promise<'none' | 'held' | 'abandoned'> {
    const pid = await readFile(this.#path, 'utf8').catch(() => undefined);
    if (pid === undefined) return 'none';
    // An empty file is one that its holder is writing this instant.
    return pid === '' || isAlive(Number(pid)) ? 'held' : 'abandoned';
  }

  /** Resolves to false if another run was faster. Where the cache cannot be written, runs go without. */
  async take(): Promise<boolean> {
    try {
      await mkdir(dirname(this.#path), { recursive: true });
      await writeFile(this.#path, String(process.pid), { flag: 'wx' });
      return true;
    } catch (error) {
      return systemCodeOf(error) !== 'EEXIST';
    }
  }

  async clear(): Promise<void> {
    await rm(this.#path, { force: true }).catch(() => {});
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === 'EPERM';
  }
}
