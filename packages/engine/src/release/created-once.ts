import { deployedIn, identityOf } from '#helm';
import { renderNext, unlessChartFails, type NextRevision } from './next-revision.ts';
import type { Subject } from './outdated.ts';
import { partsOf } from './parts.ts';

/**
 * Renders the next revision. A template may create an object only where `lookup` finds none, so that an upgrade would
 * delete it, and a fresh install would have it. Such a template is not shown its object.
 */
export async function renderWithAllParts({ source, history, release }: Subject): Promise<NextRevision> {
  const rendered = await renderNext(source, history, release);
  const deployed = deployedIn(history)?.release;
  // One that the chart marks to be kept is meant to leave the release.
  const found = rendered.found.filter(
    ({ metadata }) => metadata.annotations?.['helm.sh/resource-policy'] !== 'keep',
  );
  if (!deployed || found.length === 0) return rendered;

  const identitiesIn = async (one: typeof deployed) =>
    new Set((await partsOf(one, release)).map(({ object }) => identityOf(object)));
  const [had, has] = [await identitiesIn(deployed), await identitiesIn(rendered.next)];
  const hidden = found.map(identityOf).filter((one) => had.has(one) && !has.has(one));
  if (hidden.length === 0) return rendered;
  const again = await renderNext(source, history, release, { after: history.at(-1)?.number, hidden }).catch(
    unlessChartFails,
  );
  const back = again && (await identitiesIn(again.next));
  return again && hidden.some((one) => back?.has(one)) ? again : rendered;
}
