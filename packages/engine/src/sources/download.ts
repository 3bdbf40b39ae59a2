import { buildKustomization, download, PROGRAM_LIMITS } from '#kube';
import { downloadChart, pullChart } from '#helm';
import { credentialsOf, describeSource, identityOf } from './identity.ts';
import type { Download } from './store.ts';

export const downloadSource: Download = async (source, context, once, pin) => {
  if (source.type === 'kustomization') {
    const { text, warnings } = await buildKustomization(source.location, context);
    for (const warning of warnings) context.warn(warning);
    return { bytes: Buffer.from(text) };
  }
  context.conceal([credentialsOf(source), source.credentials?.password]);
  if (source.type === 'chart') return pullChart(source, context, once, pin);
  if (source.args) return downloadChart(source, context);
  const request = { signal: context.signal, credentials: source.credentials };
  if (!source.isProgram) return { bytes: await download(source.url, request) };
  context.log(`fetching ${describeSource(identityOf(source))}`);
  return { bytes: await download(source.url, { ...request, isArchive: true }, PROGRAM_LIMITS) };
};
