import {
  describeStep,
  downloadFor,
  findDownload,
  thisHost,
  withPrefix,
  type Host,
  type Preview,
  type VendorTool,
} from '#core';
import type { RemoteSource } from '#kube';
import {
  identityOf,
  isPrebuilt,
  kubernetesOf,
  listTools,
  sourceOfTool,
  ToolStore,
  type Pin,
  type ToolsOfStep,
} from '#engine';

export const SECRET_ADDRESS = "a source's address holds a secret";

/** What a plan's tools add to its lock. */
export interface PinnedTools {
  readonly steps: readonly ToolsOfStep[];
  readonly pins: readonly Pin[];
  readonly unpinned: ReadonlyMap<string, string>;
  readonly uses: readonly { readonly id: string; readonly source: RemoteSource }[];
}

/** A tool's download for one platform, checked. */
export interface FetchedTool {
  readonly tool: VendorTool;
  readonly sha256: string;
  readonly bytes: Buffer;
  /** Only the trial of a bundle for another platform runs it. */
  readonly isForTrial: boolean;
}

/** Pins the download of each platform, so that the lock file is the same on every machine. It fetches nothing. */
export async function pinTools(preview: Preview): Promise<PinnedTools> {
  const { sources } = kubernetesOf(preview.session);
  const steps = await listTools(preview);
  const [pins, unpinned, uses] = [
    [] as Pin[],
    new Map<string, string>(),
    [] as PinnedTools['uses'][number][],
  ];
  for (const { id, tools, gap } of steps) {
    if (gap) unpinned.set(id, gap);
    for (const { version, downloads } of tools)
      for (const download of Object.values(downloads).filter((one) => one !== undefined)) {
        const source = sourceOfTool(download);
        uses.push({ id, source });
        if (sources.holdsSecret(source)) unpinned.set(id, SECRET_ADDRESS);
        else pins.push({ ...identityOf(source), version, sha256: download.sha256.toLowerCase() });
      }
  }
  return { steps, pins, unpinned, uses };
}

/** Adds the tools for a bundle's platform, which each must have, to `fetched`. Without one, it takes those that this machine can run. */
export async function fetchTools(
  steps: readonly ToolsOfStep[],
  { session }: Preview,
  platform: Host | undefined,
  fetched: FetchedTool[],
): Promise<void> {
  const { sources } = kubernetesOf(session);
  const [store, here] = [new ToolStore(session, sources), thisHost()];
  const fetch = async (tool: VendorTool, id: string, host: Host, isForTrial: boolean) => {
    const download = downloadFor(tool, host);
    const sha256 = download.sha256.toLowerCase();
    const isDone = fetched.some(
      (one) => one.tool === tool && one.sha256 === sha256 && (isForTrial || !one.isForTrial),
    );
    if (isDone || sources.holdsSecret(sourceOfTool(download))) return;
    fetched.push({ tool, sha256, isForTrial, bytes: (await store.fetch(tool, id, host)).bytes });
  };
  for (const { id, node, tools, servePreviews } of steps) {
    // Its work is done here, as the bundle is made.
    if (platform && node && isPrebuilt(node.step.definition)) continue;
    try {
      for (const tool of tools) {
        if (platform) await fetch(tool, id, platform, false);
        if ((!platform || servePreviews) && findDownload(tool, here))
          await fetch(tool, id, here, Boolean(platform));
      }
    } catch (error) {
      throw node ? withPrefix(describeStep(node.step), error) : error;
    }
  }
}
