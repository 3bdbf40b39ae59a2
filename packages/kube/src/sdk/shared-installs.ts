import { abandonOnAbort, type Session } from '#core';
import type { Connection } from '../client/connection.ts';
import type { ObjectRef } from '../objects/object.ts';
import { installOf } from '../record/install.ts';
import type { Ledger } from '../record/ledger.ts';
import { Ledgers, type Book } from '../record/ledgers.ts';
import { readPage, writePage } from '../record/pages.ts';
import type { Clusters } from './clusters.ts';
import { Records } from './records.ts';

/** Stands for a prerequisite in the record of a plan that needs it. No server serves it. */
export const PREREQUISITE_KIND = { apiVersion: 'shared.slipway/v1', kind: 'Prerequisite' };

/** Who needs a prerequisite, and how far its install has come. */
export interface Usage {
  /** Instances by their marks. */
  readonly users: Readonly<Record<string, string>>;
  /** Nothing, where Slipway has never installed it. */
  readonly state?: 'installing' | 'installed' | 'removing' | 'removed';
}

export function prerequisiteRef(name: string): ObjectRef {
  return { ...PREREQUISITE_KIND, name };
}

/** No plan's instance has a slash. */
export function sharedInstance(name: string): string {
  return `prerequisite/${name}`;
}

/**
 * Prerequisites, each an install of its own. Their records and locks are always in the default namespace, so
 * that plans find each other wherever their own records live.
 */
export class SharedInstalls {
  readonly #session: Session;
  readonly #clusters: Clusters;
  readonly #records = new Map<string, Records>();
  /** Settles when the step of this run that has the lock gives it up. */
  readonly #turns = new Map<string, Promise<void>>();
  readonly #endTurn = new Map<Book, () => void>();

  constructor(session: Session, clusters: Clusters) {
    this.#session = session;
    this.#clusters = clusters;
  }

  recordsOf(instance: string): Records {
    const known = this.#records.get(instance);
    if (known) return known;
    // The step that waits for this lock has a deadline of its own.
    const ledgers = new Ledgers(this.#session, installOf(instance), 24 * 3_600_000);
    this.#records.set(instance, new Records(this.#session, this.#clusters, ledgers, instance));
    return this.recordsOf(instance);
  }

  usage(ledger: Ledger): Usage {
    return { users: {}, ...readPage(ledger, 'users', this.#session) };
  }

  async note({ ledger }: Book, usage: Usage | undefined): Promise<void> {
    writePage(ledger, 'users', { ...usage }, this.#session);
    await ledger.flush();
  }

  async peek(name: string, connection: Connection): Promise<Usage> {
    return this.usage(await this.recordsOf(sharedInstance(name)).ledgers.peek(connection, { afresh: true }));
  }

  async lock(name: string, connection: Connection, signal: AbortSignal): Promise<Book> {
    const key = `${name} ${connection.cluster.server}`;
    const earlier = this.#turns.get(key);
    let endTurn = () => {};
    const turn = new Promise<void>((resolve) => (endTurn = resolve));
    this.#turns.set(
      key,
      Promise.all([earlier, turn]).then(() => {}),
    );
    try {
      await abandonOnAbort(earlier, signal);
      const book = await this.recordsOf(sharedInstance(name)).ledgers.open(connection, signal);
      this.#endTurn.set(book, endTurn);
      return book;
    } catch (error) {
      endTurn();
      throw error;
    }
  }

  /** The book whose lock this run has, if it has. */
  held(name: string, connection: Connection): Book | undefined {
    return this.recordsOf(sharedInstance(name)).ledgers.books.find((book) => book.connection === connection);
  }

  async unlock(book: Book): Promise<void> {
    await this.recordsOf(book.install.instance).ledgers.close(book).finally(this.#endTurn.get(book));
  }
}
