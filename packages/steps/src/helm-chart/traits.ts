import type { Right, StepTraits } from 'slipway/define';
import type { HelmChartOptions } from '#helm';

export const CHART_TRAITS = {
  rights: () => releaseRights({}),
  types: {
    from: ['chart', 'repo', 'version', 'sha256', 'credentials', 'args'],
    chart: (options) => options,
  },
} satisfies StepTraits<HelmChartOptions, unknown>;

/** What storing a release's revisions takes, whether its step is in the plan or only in the record. */
export function releaseRights({ namespace }: { readonly namespace?: string | undefined }): Right[] {
  const resource = process.env.HELM_DRIVER?.startsWith('configmap') ? 'configmaps' : 'secrets';
  return [{ resource, namespace, verbs: ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'] }];
}
