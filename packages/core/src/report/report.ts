import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, SlipwayError } from '../errors.ts';
import type { KnownEvent } from '../events/events.ts';
import { closeToOthers, writePrivateFile } from '../process/private-files.ts';
import type { Secrets } from '../secrets/secrets.ts';
import { renderPage, type SavedFile } from './page.ts';

const MOST_EVIDENCE_BYTES = 100 * 2 ** 20;

/**
 * A folder that outlives the cluster. Events and evidence are written as they come, so a killed run leaves them too.
 * Only this user can read them, since a log may hold a secret that the run does not know.
 */
export class Report {
  readonly page: string;
  readonly #folder: string;
  readonly #secrets: Secrets;
  /** Each run has a folder of its own for evidence, so nothing older is overwritten or has to be deleted. */
  readonly #evidence = `evidence/${new Date().toISOString().replaceAll(':', '-')}`;
  readonly #events: KnownEvent[] = [];
  readonly #files: SavedFile[] = [];
  #bytes = 0;
  #hasFailed = false;

  constructor(folder: string, secrets: Secrets) {
    this.#folder = folder;
    this.#secrets = secrets;
    this.page = join(folder, 'index.html');
    try {
      // A folder that is there already is the user's, and may hold other things.
      mkdirSync(dirname(folder), { recursive: true });
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writePrivateFile(join(folder, 'events.jsonl'), '');
      // An earlier run's page stays until this one ends.
      if (existsSync(this.page)) closeToOthers(this.page);
    } catch (error) {
      throw new SlipwayError('INVALID_OPTION', `The report cannot be written: ${messageOf(error)}`);
    }
  }

  record(event: KnownEvent): void {
    this.#events.push(event);
    this.#write(() => {
      appendFileSync(join(this.#folder, 'events.jsonl'), `${JSON.stringify(event)}\n`, { mode: 0o600 });
      if (event.type === 'result') writePrivateFile(this.page, renderPage(this.#events, event, this.#files));
    });
  }

  saveEvidence(step: string, name: string, content: string): void {
    this.#bytes += content.length;
    if (this.#bytes > MOST_EVIDENCE_BYTES) return;
    const path = `${this.#evidence}/${safePath(`${step}/${name}`)}`;
    this.#write(() => {
      mkdirSync(dirname(join(this.#folder, path)), { recursive: true, mode: 0o700 });
      writePrivateFile(join(this.#folder, path), this.#secrets.scrub(content));
      if (!this.#files.some((file) => file.path === path)) this.#files.push({ step, name, path });
    });
  }

  /** A full disk must not stop an install. */
  #write(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!this.#hasFailed) process.emitWarning(`The report is incomplete: ${messageOf(error)}`);
      this.#hasFailed = true;
    }
  }
}

/** Names come from the cluster, and must not lead out of the folder. */
export function safePath(path: string): string {
  return path
    .split('/')
    .map((part) => part.replaceAll(/[^\w.-]|^\./g, '_').slice(0, 240))
    .join('/');
}
