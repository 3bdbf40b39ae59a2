import { spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve as toAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onAbort } from '../time/signals.ts';

const JANITOR = fileURLToPath(new URL('./janitor.js', import.meta.url));

/**
 * A private folder and a set of child processes that end with their owner. A second process does the
 * cleaning when the owner cannot, as after `kill -9`.
 */
export class Workspace {
  readonly #patienceMs: number;
  readonly #parent: string | undefined;
  readonly #children = new Map<number, Promise<void>>();
  #opened: { folder: string; janitor: ChildProcess; janitorEnded: Promise<void> } | undefined;
  #closed = false;

  /** `patienceMs` is the time that a child gets between SIGTERM and SIGKILL. The folder is in `parent`, or the temporary one. */
  constructor(patienceMs: number, { parent }: { parent?: string } = {}) {
    this.#patienceMs = patienceMs;
    this.#parent = parent;
  }

  /** Makes an empty folder that only this user can read. */
  makeFolder(): string {
    return mkdtempSync(join(this.#open().folder, '_'));
  }

  /** Starts the janitor ahead of a child, which would otherwise run unsupervised for as long as that takes. */
  expectChild(): void {
    if (!this.#closed) this.#open();
  }

  /** Ends `child`, with all that it started, when `signal` aborts. It must have been spawned `detached`. */
  supervise(child: ChildProcess, signal?: AbortSignal): void {
    const { pid } = child;
    if (pid === undefined) return;
    if (this.#closed) return signalGroup(pid, 'SIGKILL');

    const { janitor } = this.#open();
    const tell = (running: boolean) => janitor.stdin?.write(`${JSON.stringify({ pid, running })}\n`);
    tell(true);
    const ended = closeOf(child).then(() => {
      stopListening?.();
      this.#children.delete(pid);
      tell(false);
    });
    this.#children.set(pid, ended);
    const stopListening = signal && onAbort(signal, () => void this.#stop(pid));
  }

  async stopChildren(): Promise<void> {
    await Promise.all([...this.#children.keys()].map((pid) => this.#stop(pid)));
  }

  async close(): Promise<void> {
    this.#closed = true;
    if (!this.#opened) return;
    await this.stopChildren();
    const { folder, janitor, janitorEnded } = this.#opened;
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    janitor.kill('SIGKILL');
    await janitorEnded;
  }

  async #stop(pid: number): Promise<void> {
    const ended = this.#children.get(pid);
    signalGroup(pid, 'SIGTERM');
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([ended, new Promise((resolve) => (timer = setTimeout(resolve, this.#patienceMs)))]);
    clearTimeout(timer);
    signalGroup(pid, 'SIGKILL');
    // A grandchild that has left the group may hold the pipes open for ever.
    await Promise.race([ended, new Promise((resolve) => (timer = setTimeout(resolve, 2000)))]);
    clearTimeout(timer);
  }

  #open() {
    if (this.#closed) throw new Error('The run has ended.');
    if (this.#opened) return this.#opened;
    // Children start in other folders, where a relative TMPDIR would mean something else.
    const folder = toAbsolute(
      this.#parent ?? tmpdir(),
      `${this.#parent ? '.' : ''}slipway-${randomUUID().slice(0, 13)}`,
    );
    const janitor = spawn(process.execPath, [JANITOR, folder, String(this.#patienceMs)], {
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      // Either would only slow its start.
      env: { ...process.env, NODE_OPTIONS: '', NODE_EXTRA_CA_CERTS: undefined },
    });
    // Without its janitor a workspace still cleans up after itself.
    janitor.stdin.on('error', () => {});
    this.#opened = { folder, janitor, janitorEnded: closeOf(janitor) };
    mkdirSync(folder, { mode: 0o700 });
    return this.#opened;
  }
}

function closeOf(child: ChildProcess): Promise<void> {
  return new Promise((resolve) => child.once('close', () => resolve()).once('error', () => resolve()));
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, signal);
  } catch {
    // It has ended already.
  }
}
