import { buildKustomization, download, type ChartSource } from '#kube';
import type { FullContext } from '../step/full-context.ts';
import { credentialsOf } from './identity.ts';
import type { Download, Once } from './store.ts';

export type PullChart = (source: ChartSource, context: FullContext, once: Once) => ReturnType<Download>;

/** Charts are Helm's to pull, which the layers above bring. */
export function downloadWith(pullChart: PullChart): Download {
  return async (source, context, once) => {
    if (source.type === 'kustomization') {
      const { text, warnings } = await buildKustomization(source.location, context);
      for (const warning of warnings) context.warn(warning);
      return { bytes: Buffer.from(text) };
    }
    context.conceal([credentialsOf(source), source.credentials?.password]);
    if (source.type === 'chart') return pullChart(source, context, once);
    return { bytes: await download(source.url, { signal: context.signal, credentials: source.credentials }) };
  };
}
