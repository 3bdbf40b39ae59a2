import type { StepContext } from 'slipway/define';
import type { KindConfig } from './config.ts';
import { areLeftBy, CreationLock } from './creation-lock.ts';
import { storeConfig } from './drift.ts';
import type { Kind } from './kind.ts';
import { findNodes } from './nodes.ts';

/** Whether the cluster is there, as more than what a killed creation has left. */
export async function lookFor(name: string, context: StepContext) {
  const lock = new CreationLock(name);
  // The containers first: one that is seen was made under a lock that can then be seen too.
  const nodes = await findNodes(name, context);
  const remains = await lock.inspect();
  const isUnfinished = remains !== undefined && areLeftBy(remains, nodes);
  return { lock, remains, nodes, isUnfinished, exists: nodes.length > 0 && !isUnfinished };
}

/** Resolves to whether this run made the cluster. `check` comes when no other run can be holding its ports. */
export async function createIfMissing(
  { name, config, check }: { name: string; config: KindConfig; check: () => Promise<void> },
  kind: Kind,
  context: StepContext,
): Promise<boolean> {
  const { lock, remains, isUnfinished, exists } = await lookFor(name, context);
  if (exists) return false;
  await lock.take(remains);
  let isFinished = !isUnfinished;
  try {
    if (isUnfinished) {
      context.log('a run was killed while it was creating this cluster, so its containers are removed');
      await kind.delete();
      // Another run may have made it between our look and our lock.
    } else if ((await findNodes(name, context)).length > 0) return false;
    isFinished = true;
    await check();
    await kind.create(config);
    isFinished = false;
    await storeConfig(context.connect(await kind.cluster()), config, context.record.install);
    return (isFinished = true);
  } finally {
    await lock.release({ isFinished });
  }
}
