import type { Run } from '#core';
import { prune } from '../prune/prune.ts';
import { dropCarried } from '../session/carrying.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { settleInputs } from '../session/recorded-inputs.ts';
import { revokeAfterUp } from '../teardown/job-rights.ts';
import { recordOutputs } from './outputs.ts';
import type { Restarts } from './restarts.ts';
import { settleCharts } from './settle-charts.ts';
import { movesFromReleases, settleMoves } from './settle-moves.ts';
import { settleVersion } from './version.ts';

/** Ends a run in which every step got ready. */
export async function finishRun(run: Run, restarts: Restarts | undefined): Promise<void> {
  const kubernetes = kubernetesOf(run.session);
  const { record } = kubernetes;
  await settleCharts(run);
  if (run.errors.length > 0) return;
  recordOutputs(run);
  await settleInputs(run);
  const moves = movesFromReleases(record);
  await prune(run, kubernetes);
  if (run.errors.length === 0) await settleMoves(moves, record, run);
  // A chart may have read what has just gone.
  if (run.journal.removed.length > 0) await settleCharts(run).then(() => recordOutputs(run));
  if (run.errors.length === 0) await restarts?.finish(run);
  if (run.errors.length === 0) dropCarried(run, record.store.locked);
  if (run.errors.length === 0) await settleVersion(run);
  if (!run.session.platform.isSandboxed) await revokeAfterUp(run);
}
