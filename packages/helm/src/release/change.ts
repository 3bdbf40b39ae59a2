import type { ExecOptions } from '#core';
import { notYet } from '#kube';
import { warningIn } from '../program/warnings.ts';
import type { Release } from './release.ts';
import { untilStalled, type Operation } from './stall.ts';
import type { Revision } from './storage.ts';

/** With this, Helm waits for more than its hooks, and may rightly be silent for long. */
const WAITS = /^--wait(=|$)/;

/**
 * Runs a Helm command that writes to the cluster, and resolves to its output. Helm is stopped as soon as the
 * lock is in doubt, and when it has stalled.
 */
export async function change(
  release: Release,
  operation: Operation,
  args: readonly string[],
  given: Pick<ExecOptions, 'env' | 'input'> = {},
): Promise<string> {
  const { context, helm } = release;
  const [locked, running] = [await context.record.whileLocked(), new AbortController()];
  const stop = () =>
    running.abort(notYet('Helm has missed the end of a hook, so it is started again', 'UNREACHABLE'));
  // Where the cluster does not let us look, Helm is left to itself.
  if (!args.some((arg) => WAITS.test(arg)))
    untilStalled(release, operation, running.signal).then(stop, () => {});

  // Ours is the deadline that counts, and the one that explains itself.
  const timeout = `--timeout=${Math.ceil(context.remainingMs() / 1000) + 60}s`;
  const signal = AbortSignal.any([locked, running.signal]);
  const onStderr = (line: string) => {
    const warning = warningIn(line);
    // The server does not say which object has a variable twice. `warnOfRepeats` does.
    if (warning && !warning.includes('hides previous definition of')) context.warn(warning);
  };
  try {
    return await helm.run([...args, timeout], { ...given, signal, onStderr });
  } finally {
    running.abort();
  }
}

/** Helm reports success even where it could not store that a revision is deployed, or an older one superseded. */
export async function storeSuccess(
  number: number,
  history: readonly Revision[],
  { context: { kube } }: Release,
): Promise<void> {
  for (const revision of history.toReversed()) {
    if (revision.number === number && revision.status.startsWith('pending-'))
      await revision.amend(kube, { status: { status: 'deployed', description: 'Complete' } });
    if (revision.number < number && revision.status === 'deployed')
      await revision.amend(kube, { status: { status: 'superseded' } });
  }
}
