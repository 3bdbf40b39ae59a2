import { SlipwayError } from '#core';
import { KubeClient } from '#kube';
import { readHistory, type LockedRecord } from '#inventory';

/**
 * What someone has installed by its own plan is theirs to finish, and a new user is refused until then.
 * Without the install's lock, the run `mayBeUnderWay`.
 */
export async function findUnfinished(
  { install, connection }: Pick<LockedRecord, 'install' | 'connection'>,
  { signal }: { readonly signal: AbortSignal },
): Promise<{ error: SlipwayError; mayBeUnderWay: boolean } | undefined> {
  const namespace = install.stateNamespace;
  const kube = new KubeClient({ connect: () => connection, namespace, manager: 'slipway', signal });
  // A run that was refused before any change has left it as it was.
  const last = (await readHistory(kube, install)).findLast(
    ({ action, ok, changeCount, error }) =>
      /^(up|down)$/.test(action) && (ok || changeCount > 0 || error?.code === 'UNFINISHED'),
  );
  if (!last || last.ok) return undefined;
  const message = `"${install.instance}" was installed by its own plan, and its last "${last.action}" has not succeeded. Run "up" with that plan first.`;
  return { error: new SlipwayError('NOT_READY', message), mayBeUnderWay: last.error?.code === 'UNFINISHED' };
}
