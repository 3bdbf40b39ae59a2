import { messageOf } from '#core';
import { ensureNamespace, rememberFields, untilAccepted, type StepContext } from '#kube';
import { argsFor, parseFlags, type Flag } from './args.ts';
import { fetchChart, isVersioned } from './chart-source.ts';
import { settleCrds } from './crds.ts';
import { makeEditing } from './edits.ts';
import { Helm } from './helm.ts';
import { assertIdle, hasBeenDeployed, historyOf, type Revision } from './history.ts';
import type { HelmChartOptions } from './options.ts';
import { withPostRenderer, type HelmExtras } from './post-renderer.ts';
import { followRelease } from './release-progress.ts';
import { objectsIn } from './rendered.ts';
import { valuesArgs } from './values.ts';

/** An uninstall that takes longer than this was probably killed. */
const UNINSTALL_PATIENCE_MS = 20_000;

/** A release as Helm prints it. */
export interface HelmRelease {
  readonly version: number;
  readonly manifest?: string;
  readonly info: { readonly status: string; readonly notes?: string };
}

/** Installs or upgrades the release, and tries again for as long as the cluster is not ready for it. */
export async function deploy(
  release: string,
  options: HelmChartOptions,
  context: StepContext,
): Promise<HelmRelease> {
  const helm = new Helm(context);
  const flags = parseFlags(options.args);
  const startedAt = Date.now();
  const idleHistory = async () => {
    const history = await historyOf(helm, release);
    assertIdle(history, release, context.namespace, Date.now() - startedAt < UNINSTALL_PATIENCE_MS);
    return history;
  };

  const [major, values, firstHistory] = await Promise.all([
    helm.major(),
    valuesArgs(options, context),
    untilAccepted(context, idleHistory),
  ]);
  const version = options.version ?? (await installedVersion(release, options, firstHistory, helm, context));
  const chart = await fetchChart({ ...options, version }, flags, helm, context);
  const subject = [release, chart, ...values];
  const crdArgs = await settleCrds(
    options,
    { chart, args: [...subject, ...argsFor('template', flags)] },
    helm,
    context,
  );

  let unread: Revision[] | undefined = firstHistory;
  const runHelm = async (yielding: boolean) => {
    await ensureNamespace(context.kube, context.namespace);
    const history = unread ?? (await idleHistory());
    unread = undefined;

    const command = (extras: HelmExtras) =>
      helm.json<HelmRelease>(
        [
          ...verbFor(history, flags),
          ...subject,
          ...crdArgs,
          ...extras.args,
          // Ours is the deadline that counts, and the one that explains itself.
          `--timeout=${Math.ceil(context.remainingMs() / 1000) + 60}s`,
          ...(options.wait === 'helm' ? ['--wait'] : []),
          ...(options.force && major >= 4 ? ['--force-conflicts'] : []),
        ],
        { env: extras.env },
      );
    const { edit, desired } = makeEditing(options, context, yielding);
    const needsEdits = yielding || options.transform !== undefined || Boolean(options.ignoreFields?.length);
    const deployed = await (needsEdits
      ? withPostRenderer(edit, helm, context, command)
      : command({ args: [], env: {} }));
    // Helm 3 patches from the client and knows no conflicts.
    if (major >= 4) {
      await rememberFields(
        context,
        needsEdits ? desired : objectsIn(deployed.manifest ?? '').map((item) => item.object),
      );
    }
    return deployed;
  };

  const attempt = () =>
    runHelm(false).catch((error: unknown) => {
      if (!/Apply failed with \d+ conflict/.test(messageOf(error))) throw error;
      return runHelm(true);
    });
  context.progress(
    hasBeenDeployed(firstHistory) ? 'Helm is upgrading the release' : 'Helm is installing the release',
  );
  const progress = followRelease(release, (firstHistory.at(-1)?.revision ?? 0) + 1, options, context);
  // Each failed attempt is a revision in the release's history, so the pauses are long.
  return untilAccepted(context, attempt, {
    pauseMs: 300,
    prompt: true,
    suspects: progress.suspects,
  }).finally(() => progress.stop());
}

function verbFor(history: readonly Revision[], flags: readonly Flag[]): string[] {
  if (!hasBeenDeployed(history)) {
    return ['install', ...(history.length > 0 ? ['--replace'] : []), ...argsFor('install', flags)];
  }
  // Without it, an upgrade that is given no values keeps those of the last one.
  const reset = flags.some(({ name }) => name.includes('reuse-values')) ? [] : ['--reset-values'];
  return ['upgrade', ...reset, ...argsFor('upgrade', flags)];
}

/** Running a plan again must not move a release to whatever has been published since. */
async function installedVersion(
  release: string,
  options: HelmChartOptions,
  history: readonly Revision[],
  helm: Helm,
  context: StepContext,
): Promise<string | undefined> {
  const isTagged = /[:@][^/]*$/.test(options.chart.replace(/^oci:\/\/[^/]*/, ''));
  if (!isVersioned(options) || isTagged || (options.upgrade ?? context.upgrade) || !hasBeenDeployed(history))
    return undefined;
  const revision = history.findLast(({ status }) => status === 'deployed')?.revision;
  const installed = await helm.json<{ chart: string; version: string }>([
    'get',
    'metadata',
    release,
    `--revision=${revision}`,
  ]);
  return installed.chart === options.chart.split('/').at(-1) ? installed.version : undefined;
}
