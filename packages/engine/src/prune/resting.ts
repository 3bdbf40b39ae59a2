import { isGatedByVersion, restsOnInstalled, stepsOfActions, type Node, type Preview } from '#core';

/**
 * The steps that only run now and then: those of actions, and those that only the installed version skips. They are
 * not turned off in between, so what they have made stays, and nothing is undone.
 */
export async function restingSteps(
  isSkipped: (id: string) => boolean,
  preview: Preview,
): Promise<Set<string>> {
  const { plan, settings } = preview.session;
  const resting = new Set(settings.action ? [] : stepsOfActions(plan).map(({ id }) => id));
  for (const node of preview.nodes)
    if (isSkipped(node.step.id) && (await waitsForVersion(node, preview))) resting.add(node.step.id);
  return resting;
}

/** Of a step that is skipped: whether no `when` is false but one that rests on `installed()`. */
export async function waitsForVersion(node: Node, preview: Preview): Promise<boolean> {
  if (!isGatedByVersion(node)) return false;
  const conditions = node.conditions.filter((one) => !restsOnInstalled(one));
  return (await preview.holds({ ...node, conditions }).catch(() => true)) !== false;
}
