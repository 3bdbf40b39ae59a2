import { parseLeavingText } from '#kube';
import { unpack } from './unpack.ts';

export interface ChartMetadata {
  readonly version?: string | undefined;
  readonly annotations?: Readonly<Record<string, string>> | undefined;
}

/** From an archive's Chart.yaml. Nothing, for what is no chart or too large: that is said when it is rendered. */
export async function chartMetadataOf(archive: Buffer): Promise<ChartMetadata | undefined> {
  try {
    const [, content = ''] = (await unpack(archive)).find(([name]) => name === 'Chart.yaml') ?? [];
    const [found] = parseLeavingText(content.toString(), 'Chart.yaml') as (ChartMetadata | undefined)[];
    return found?.version === undefined
      ? undefined
      : { version: String(found.version), annotations: found.annotations ?? {} };
  } catch {
    return undefined;
  }
}
