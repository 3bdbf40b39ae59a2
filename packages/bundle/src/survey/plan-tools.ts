import {
  describeStep,
  describeTool,
  findDownload,
  SlipwayError,
  thisHost,
  withPrefix,
  type Plan,
  type Preview,
  type VendorTool,
} from '#core';
import {
  kubernetesOf,
  listTools,
  readCachedVersion,
  sourceCacheFolder,
  sourceOfTool,
  ToolStore,
} from '#engine';
import { withPrerequisites } from './plans.ts';
import { underEachPreset, type SurveyOptions } from './presets.ts';

/** A vendor's program that a plan declares, as this machine has it. */
export interface ToolState {
  /** Its name and version. */
  readonly title: string;
  readonly state: 'cached' | 'not-cached' | 'no-download';
}

/** Looks for a plan's tools in the cache. With `fetch`, it puts them there, and throws for one that it cannot. */
export async function findPlanTools(
  plan: Plan<unknown>,
  options: SurveyOptions,
  { fetch = false } = {},
): Promise<ToolState[]> {
  const states = new Map<VendorTool, ToolState>();
  const look = async (preview: Preview) => {
    const { session } = preview;
    const store = new ToolStore(session, kubernetesOf(session).sources);
    for (const { id, node, tools, gap } of await listTools(preview)) {
      if (gap) session.emit({ type: 'warning', id, message: gap });
      for (const tool of tools.filter((one) => !states.has(one))) {
        if (fetch)
          await store.fetch(tool, id).catch((error: unknown) => {
            throw node ? withPrefix(describeStep(node.step), error) : error;
          });
        const [title, state] = [describeTool(tool), await stateOf(tool)];
        // A run passes over such a cache, but filling it is all that was asked for here.
        if (fetch && state !== 'cached')
          throw new SlipwayError(
            'NOT_CACHED',
            `${title} cannot be written to the cache in ${sourceCacheFolder()}.`,
          );
        states.set(tool, { title, state });
      }
    }
  };
  for (const one of await withPrerequisites(plan, options))
    await underEachPreset(one.plan, one.options, look);
  return [...states.values()];
}

async function stateOf(tool: VendorTool): Promise<ToolState['state']> {
  const download = findDownload(tool, thisHost());
  if (!download) return 'no-download';
  return (await readCachedVersion(sourceOfTool(download))) ? 'cached' : 'not-cached';
}
