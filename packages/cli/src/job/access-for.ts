import { withPreview, withTimeLimit, type Plan, type Preview } from '#core';
import type { Kube, KubeObject } from '#kube';
import { findJobBindings } from '#inventory';
import { platformFor } from '#platform';
import type { StatusOptions } from '#sdk';
import { oneLine } from '../reporters/printable.ts';
import { describeGap } from '../role/gaps.ts';
import { homeClient } from '../role/installed.ts';
import { installFor } from '../role/role-for.ts';
import { surveyPlan } from '../role/survey.ts';
import { leastRights, type Purpose } from './least-rights.ts';
import { jobAccess, type JobAccess } from './rights.ts';

/** The account and the rights of a Job, and the namespaces that they need. It reads the cluster, if that answers. */
export async function accessFor(
  plan: Plan,
  options: StatusOptions,
  purpose: Purpose & { readonly clusterRole?: string; readonly namespaced?: boolean },
): Promise<JobAccess & { readonly namespaces: readonly KubeObject[] }> {
  const install = installFor(plan, options);
  const { namespace, clusterRole, namespaced = false } = purpose;
  let earlier: string[] | undefined;
  const findEarlier = async ({ session }: Preview, kube: Kube | undefined) => {
    if (!kube) return;
    const find = (limit: AbortSignal) => findJobBindings(kube.withSignal(limit), install, namespace);
    const bindings = await withTimeLimit(session.settings.timeoutMs, find, session.halted);
    earlier = bindings?.map(({ metadata }) => metadata.name);
  };

  if (clusterRole === undefined) {
    const { rights, namespaces, gaps } = leastRights(
      await surveyPlan(plan, options, findEarlier),
      install,
      purpose,
    );
    for (const gap of gaps) process.stderr.write(`${oneLine(describeGap(gap))}\n`);
    return { ...jobAccess(install, namespace, rights, earlier), namespaces };
  }
  await withPreview(
    plan,
    { ...options, mayLack: true, withoutClusters: true },
    platformFor(options),
    async (preview) => findEarlier(preview, await homeClient(preview)),
  );
  return { ...jobAccess(install, namespace, { clusterRole, namespaced }, earlier), namespaces: [] };
}
