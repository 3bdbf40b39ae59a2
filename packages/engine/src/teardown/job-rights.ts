import { stepsBehind, withPrefix, withTimeLimit, type Run } from '#core';
import { describeRef, KubeClient, type Connection, type Kube } from '#kube';
import { JOB_VARIABLE, revokeAll, revokeEarlier, type Revocation } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { livesInAnother } from '../session/step-cluster.ts';

/** Once `down` has succeeded, no account of the install's Jobs keeps a right, whoever ran it. */
export async function revokeAfterDown(
  run: Run,
  records: readonly { readonly output: unknown; readonly connection: Connection }[],
): Promise<void> {
  const { clusters, record } = kubernetesOf(run.session);
  const job = jobOfThisProcess();
  // A cluster that the plan made runs no Job of it, and may be gone by now.
  const lasting = records.filter(
    ({ output }) =>
      !stepsBehind(output).some((step) => step.definition.destroy) && !livesInAnother(output, run.nodes),
  );
  const own = job ? [await clusters.connect(undefined)] : [];
  for (const connection of new Set([...own, ...lasting.map((one) => one.connection)]))
    atTheEnd(run, connection, (kube) => revokeAll(kube, record.store.install, job?.namespace));
}

/** Once a Job's `up` has succeeded, the install keeps only the rights that its plan needs now. */
export async function revokeAfterUp(run: Run): Promise<void> {
  const { clusters, record } = kubernetesOf(run.session);
  const job = jobOfThisProcess();
  if (!job) return;
  const connection = await clusters.connect(undefined);
  atTheEnd(run, connection, (kube) => revokeEarlier(kube, record.store.install, job));
}

function jobOfThisProcess(): { namespace: string; grant: string } | undefined {
  const [namespace, grant] = process.env[JOB_VARIABLE]?.split('/') ?? [];
  return namespace && grant ? { namespace, grant } : undefined;
}

/** The history is written with these rights, after the run's own work. A run that has failed needs them again. */
function atTheEnd(
  { session, errors }: Run,
  connection: Connection,
  revoke: (kube: Kube) => Promise<Revocation[]>,
) {
  if (errors.length > 0) return;
  const id = kubernetesOf(session).clusters.labelOf(connection);
  const work = (signal: AbortSignal) =>
    revoke(new KubeClient({ connect: () => connection, namespace: 'default', manager: 'slipway', signal }));
  session.defer(async () => {
    const revoked = await withTimeLimit(session.settings.timeoutMs, work, session.halted).catch(
      (error: unknown) => {
        throw withPrefix("the rights of the install's Jobs could not be removed", error);
      },
    );
    for (const { object: ref, outcome } of revoked) {
      const object = describeRef(ref);
      if (outcome === 'deleted') session.emit({ type: 'removed', id, object });
      else session.emit({ type: 'kept', id, object, reason: REASONS[outcome] });
    }
  });
}

const REASONS = {
  unbound: "it has other subjects, so only the Job's account was taken out of it",
  forbidden: "it gives rights to the Job's account, and this user may not change it",
};
