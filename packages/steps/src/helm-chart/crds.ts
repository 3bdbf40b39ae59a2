import { isDeepStrictEqual } from 'node:util';
import { listSome } from '#core';
import {
  applyObjects,
  ignoreStatus,
  refOf,
  type KubeObject,
  type SourcedObject,
  type StepContext,
} from '#kube';
import type { Helm } from './helm.ts';
import type { HelmChartOptions } from './options.ts';
import { isFromCrdsFolder, objectsIn } from './rendered.ts';

/**
 * Handles a chart's `crds/`, which Helm installs once and never upgrades or adds to.
 * Resolves to the flags that Helm then needs.
 */
export async function settleCrds(
  { crds: policy = 'create', force }: HelmChartOptions,
  template: { readonly chart: string; readonly args: readonly string[] },
  helm: Helm,
  context: StepContext,
): Promise<string[]> {
  if (policy === 'skip') return ['--skip-crds'];
  if ((await helm.run(['show', 'crds', template.chart])).trim() === '') return [];

  // Only rendering tells which subcharts are on. A chart that renders only against a cluster is left to Helm.
  const crds = await renderCrds(template.args, helm, context).catch((error: unknown) => {
    if (policy === 'upgrade' || context.signal.aborted) throw error;
    return undefined;
  });
  if (!crds) return [];

  const wanted: SourcedObject[] = [];
  const drifted: string[] = [];
  for (const crd of crds) {
    const state = policy === 'upgrade' ? 'wanted' : await compare(crd.object, context);
    if (state === 'wanted') wanted.push(crd);
    if (state === 'drifted') drifted.push(crd.object.metadata.name);
  }
  if (drifted.length > 0) {
    context.warn(
      `the cluster's CRDs differ from the chart's: ${listSome(drifted, 3)}. Set crds: 'upgrade' to apply them`,
    );
  }
  // Helm, not we, will have made the ones that an upgrade replaces.
  if (wanted.length > 0) await applyObjects(context, wanted, { force: force ?? policy === 'upgrade' });
  return ['--skip-crds'];
}

async function renderCrds(
  args: readonly string[],
  helm: Helm,
  { kube }: StepContext,
): Promise<SourcedObject[]> {
  const [{ gitVersion }, { groups }] = await Promise.all([
    kube.request<{ gitVersion: string }>('/version'),
    kube.request<{ groups: { versions: { groupVersion: string }[] }[] }>('/apis'),
  ]);
  const apiVersions = groups.flatMap((group) => group.versions.map((version) => version.groupVersion));
  const capabilities = [`--kube-version=${gitVersion}`, `--api-versions=${apiVersions.join(',')}`];
  return objectsIn(await helm.run(['template', ...args, '--include-crds', ...capabilities])).filter(
    isFromCrdsFolder,
  );
}

async function compare(crd: KubeObject, { kube }: StepContext): Promise<'wanted' | 'drifted' | 'fine'> {
  // A user who may not read CRDs may not create them either, and relies on someone who has.
  const live = await kube.get(refOf(crd)).catch((error: unknown) => ignoreStatus(403)(error) ?? null);
  if (live === null) return 'fine';
  if (!live || live.metadata.deletionTimestamp) return 'wanted';
  // A dry run fills in the server's defaults, so that only real differences show.
  const upgraded = await kube.apply(crd, { dryRun: true, force: true }).catch(ignoreStatus(403, 422));
  return !upgraded || isDeepStrictEqual(upgraded.spec, live.spec) ? 'fine' : 'drifted';
}
