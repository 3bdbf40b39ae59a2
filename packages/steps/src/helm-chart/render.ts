import { secretValuesOf, type KubeObject } from '#kube';
import { transformObject } from '../shared/object-options.ts';
import { placeOffline } from '../shared/placement.ts';
import { hooksOf, isFromCrdsFolder, objectsIn } from './rendered.ts';
import type { Rollout } from './rollout.ts';

/** The chart's objects and hooks, rendered without a cluster. */
export async function renderChart(rollout: Rollout, args: readonly string[]): Promise<KubeObject[]> {
  const { context } = rollout.release;
  const objects: KubeObject[] = [];
  for (const item of objectsIn(await rollout.template([...args, '--skip-tests']))) {
    context.conceal(secretValuesOf(item.object));
    const isEditable = hooksOf(item.object).length === 0 && !isFromCrdsFolder(item);
    const edited = await transformObject(item, isEditable ? rollout.options.transform : undefined);
    objects.push(...edited.map(({ object }) => object));
  }
  return placeOffline(objects, context.namespace);
}
