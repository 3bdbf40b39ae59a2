import { messageOf, type Node, type Preview } from '#core';
import { canDiff } from '../diff/propose-step.ts';
import { hasCluster } from '../session/step-cluster.ts';
import { fullContext } from '../step/full-context.ts';
import { traitsOf } from '../step/traits.ts';
import type { Recorded } from './by-record.ts';
import { NOT_INSTALLED, type Health } from './health.ts';

/** For a step of which the record has nothing. */
export async function byReading(node: Node, preview: Preview): Promise<Health> {
  const { passive, render } = node.step.definition;
  const reading = await preview.read(node);
  if (reading === 'absent') {
    const reason = preview.whyAbsent(node) || 'what it looks for is not there';
    return passive ? { state: 'absent', message: reason } : NOT_INSTALLED;
  }
  const missing = preview.whyAbsent(node);
  if (missing !== undefined) return { state: 'absent', message: missing };
  if (!('problem' in reading))
    return { state: 'ready', message: passive ? 'what it looks for is there' : 'it is there' };
  if (render && reading.problem === undefined) return NOT_INSTALLED;
  return { state: 'unknown', message: reading.problem ?? 'nothing is recorded of it' };
}

/** A step that runs `once` or can be undone has its result recorded, with a digest of its options. */
export async function byLastResult(
  node: Node,
  recorded: Recorded | undefined,
  preview: Preview,
): Promise<Health | undefined> {
  const isOnce = node.step.common.once === true;
  if ((!isOnce && recorded?.entry.memo === undefined) || !hasCluster(node)) return undefined;
  const resolved = await preview.consider(node).catch(() => undefined);
  if (resolved?.holds !== true || resolved.options.unknown || resolved.target?.unknown) return undefined;
  if (await preview.recall(node, resolved))
    return isOnce && !canDiff(node.step.definition) ? { state: 'ready', message: 'it has run' } : undefined;
  return recorded ? { state: 'pending', message: 'it has not run with these options' } : NOT_INSTALLED;
}

/** Repeats a step's test of the install, as for a URL. */
export async function byRecheck(node: Node, preview: Preview): Promise<Health | undefined> {
  const { step } = node;
  const { recheck } = traitsOf(preview.session.substitute(step.definition));
  if (!recheck) return undefined;
  try {
    const resolved = await preview.consider(node);
    if (resolved?.holds !== true || resolved.options.unknown)
      return (await preview.restsOnAbsence(step.own)) ? NOT_INSTALLED : undefined;
    const { value } = await preview.withContext(step, resolved, async (base): Promise<Health> => {
      const context = fullContext(base);
      return (await recheck(resolved.options.values, context))
        ? { state: 'ready', message: 'what it looks for is there' }
        : { state: 'failed', message: context.lastProgress() ?? 'what it looks for is not there' };
    });
    return value;
  } catch (error) {
    preview.session.halted.throwIfAborted();
    return { state: 'failed', message: messageOf(error) };
  }
}
