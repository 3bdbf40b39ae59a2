import { clip, messageOf, productOf, withTimeLimit, type Failure, type Removed, type Session } from '#core';
import { connectionOf, KubeClient, type Kube } from '#kube';
import {
  localUser,
  MOST_CHANGES,
  readHistory,
  writeHistory,
  type LockedRecord,
  type PastRun,
} from '#inventory';

/** The history is not worth holding a run up for. */
const LIMIT_MS = 5000;
const UNFINISHED = { code: 'UNFINISHED', message: 'It is under way, or it was killed.' };

/** Gathers what one run changes, and adds the run to the install's history. */
export class HistoryWriter {
  action: PastRun['action'] = 'up';
  /** The record has gone, and its history with it. */
  isErased = false;
  /** Told the id of the step, at each change. */
  readonly listeners: ((id: string) => void)[] = [];
  readonly #session: Session;
  readonly #home: () => LockedRecord | undefined;
  readonly #startedAt = Date.now();
  readonly #changes: PastRun['changes'][number][] = [];
  readonly #changers = new Set<string>();
  #actor: Promise<string> | undefined;
  /** The account that stands if the run is killed. */
  #writingAhead: Promise<unknown> | undefined;

  constructor(session: Session, home: () => LockedRecord | undefined) {
    this.#session = session;
    this.#home = home;
  }

  note(id: string, action: string, object: string): void {
    this.#changes.push({ id, action, object });
    this.#changers.add(id);
    this.begin();
    for (const listener of this.listeners) listener(id);
  }

  get hasChanges(): boolean {
    return this.#changes.length > 0;
  }

  hasChangesBy(id: string): boolean {
    return this.#changers.has(id);
  }

  /** Nothing waits for this write. */
  begin(): void {
    this.#writingAhead ??= this.#write([], UNFINISHED).catch(() => {});
  }

  async erase(remove: () => Promise<unknown>): Promise<void> {
    this.isErased = true;
    await this.#writingAhead;
    await remove();
  }

  /** An `up` that has succeeded and changed nothing leaves no trace, unless the one before it has failed. */
  async conclude(removed: readonly Removed[], failure: Failure | undefined): Promise<void> {
    await this.#writingAhead;
    if (failure?.code === 'LOCK_LOST') return;
    const isIdle = !failure && !this.#writingAhead && removed.length === 0 && !this.#session.settings.action;
    if (isIdle && (this.action === 'down' || this.#session.settings.only)) return;
    await this.#write(removed, failure, isIdle).catch((error: unknown) => {
      if (!failure && !isIdle)
        this.#session.emit({
          type: 'warning',
          id: '(history)',
          message: `this run could not be added: ${messageOf(error)}`,
        });
    });
  }

  async #write(removed: readonly Removed[], failure: Failure | undefined, isIdle = false): Promise<void> {
    const home = this.#home();
    if (!home || this.isErased || home.connection.transport.health.outageMs > 0) return;
    const { connection, install } = home;
    const changes = [
      ...this.#changes,
      ...removed.map(({ id, object }) => ({ id, action: 'delete', object })),
    ];
    const scrub = (text: string) => this.#session.secrets.scrub(text);
    const write = async (signal: AbortSignal) => {
      const kube = new KubeClient({
        connect: () => connection,
        namespace: install.stateNamespace,
        manager: 'slipway',
        signal,
      });
      if (isIdle && (await readHistory(kube, install)).findLast(isUpOrDown)?.ok !== false) return;
      const { name: plan, version } = productOf(this.#session.plan);
      await writeHistory(kube, install, {
        time: new Date(this.#startedAt).toISOString(),
        action: this.action,
        plan,
        instance: install.instance,
        ...(version !== undefined && { version }),
        actor: await (this.#actor ??= findActor(kube, signal)),
        ok: !failure,
        durationMs: Date.now() - this.#startedAt,
        changes: changes
          .slice(0, MOST_CHANGES)
          .map((one) => ({ ...one, object: clip(scrub(one.object), 200) })),
        changeCount: changes.length,
        ...(failure && { error: { code: failure.code, message: clip(failure.message, 1000) } }),
      });
    };
    await withTimeLimit(LIMIT_MS, write);
  }
}

function isUpOrDown({ action }: PastRun): boolean {
  return action === 'up' || action === 'down';
}

async function findActor(kube: Kube, signal: AbortSignal): Promise<string> {
  const apiVersion = 'authentication.k8s.io/v1';
  const request = {
    method: 'POST',
    path: `/apis/${apiVersion}/selfsubjectreviews`,
    body: { apiVersion, kind: 'SelfSubjectReview' },
  } as const;
  const { transport } = await connectionOf(kube);
  const review = await transport
    .send<{ status?: { userInfo?: { username?: string } } }>(request, { signal })
    .catch(() => undefined);
  const name = review?.status?.userInfo?.username;
  return name ? `${name} (${localUser()})` : localUser();
}
