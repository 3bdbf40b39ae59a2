import { abandonOnAbort, Preview, SlipwayError, stepsBehind, type Awaitable, type Run } from '#core';
import { LOST_CLUSTER, otherClustersIn, standsFor, type LockedRecord } from '#inventory';
import { findClusterRecords, type Removal } from '../down/down.ts';
import { checkForLostRecord } from '../down/lost-record.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { findTraces } from '../teardown/close-record.ts';
import { revokeAfterDown } from '../teardown/job-rights.ts';
import { assertNotNeeded } from '../teardown/needed-by.ts';
import { stepsOf } from '../teardown/teardown.ts';
import { orphanRecords } from './records.ts';

/** Forgets an install, and leaves all that it has made as it is. */
export async function orphanInstall(
  run: Run,
  confirm?: (removal: Removal) => Awaitable<boolean>,
): Promise<void> {
  const { session, nodes } = run;
  const { record, clusters } = kubernetesOf(session);
  const { store } = record;
  const preview = new Preview(nodes, session, { recallResults: true, readLimitMs: 30_000 });
  const { records } = await findClusterRecords(run, preview);
  // Even with `keepGoing`: once the plan's own record is gone, nothing may lead to the cluster that is down.
  if (run.errors.length > 0) return;

  const traced = [];
  for (const one of records) {
    await checkForLostRecord(one, preview, { mayStop: true });
    if ((await findTraces(one.connection, one.entries, store.install, session)) === 'some') traced.push(one);
  }
  // Its users would find it missing, and try to install it again. It is asked again under the lock.
  for (const one of traced) await assertNotNeeded({ ...one, install: store.install }, session, 'orphaned');
  const steps = [...new Set(traced.flatMap(stepsOf).map(({ step }) => step))];
  if (confirm && steps.length > 0) {
    const where = traced.map(({ connection: { cluster } }) => ({
      name: cluster.name,
      server: cluster.server,
    }));
    const asking = confirm({ instance: store.install.instance, clusters: where, steps });
    if (!(await abandonOnAbort(asking, session.halted)))
      throw new SlipwayError('ABORTED', 'Nothing was changed.');
  }

  const locked = new Set<LockedRecord>();
  for (const { connection } of traced) locked.add(await store.open(connection));
  for (const one of locked) await assertNotNeeded(one, session, 'orphaned');
  const listed = [...locked].flatMap(({ entries }) => otherClustersIn(entries));
  const reached = await Promise.all(
    (listed.length > 0 ? records : []).map(({ connection }) => clusters.identityOf(connection)),
  );
  record.history.action = 'down';
  [record.home] = locked;
  if (steps.length > 0) record.history.begin();
  await orphanRecords([...locked], run);
  await revokeAfterDown(run, records);
  if (run.errors.length > 0) return;

  for (const entry of listed.filter((one) => !reached.some((identity) => standsFor(one, identity)))) {
    const object = `the record at ${entry.server}`;
    session.emit({ type: 'kept', id: entry.step, object, reason: `${LOST_CLUSTER}, or it is gone` });
  }
  for (const { id, definition } of traced.flatMap(({ output }) => stepsBehind(output)))
    if (definition.cluster === 'provides' && definition.destroy) {
      const reason =
        'if this plan has made it, a later "down --purge" still deletes it, with all that runs in it';
      session.emit({ type: 'kept', id, object: `the cluster of "${id}"`, reason });
    }
}
