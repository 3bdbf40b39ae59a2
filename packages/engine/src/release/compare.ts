import { GENERATORS, hasAgingCertificate, type NotedReads, type Revision } from '#helm';
import { renderWithAllParts } from './created-once.ts';
import { isSameAs, repeats } from './equivalence.ts';
import type { NextRevision } from './next-revision.ts';
import { checkRendering, type Subject } from './outdated.ts';

/** How the step's chart and values compare with the deployed revision. */
export interface Comparison {
  /** There is none where the record has spared it. */
  readonly rendered?: NextRevision | undefined;
  /** The deployed revision, if a new one would only repeat it. */
  readonly same?: Revision | undefined;
  readonly reads: NotedReads | undefined;
  /** The chart and the values are those of the deployed revision, and render something else now. */
  readonly isOutdated?: boolean;
}

/** Has Helm render no more than that takes. `isNoted`: the record shows that `base` has this chart and these values. */
export async function compareWithBase(
  base: Revision | undefined,
  isNoted: boolean,
  subject: Subject,
): Promise<Comparison> {
  const { source, release } = subject;
  const render = () => renderWithAllParts(subject);
  const anew = (rendered: NextRevision) => ({ rendered, reads: rendered.notes.reads });
  if (!base) return anew(await render());

  const mayRenew =
    isNoted &&
    release.isOwned(base) &&
    hasAgingCertificate(base.release, Date.now()) &&
    (await source.chart.mayMention(GENERATORS));
  const trial = !isNoted || mayRenew ? await render() : undefined;
  const rendered = isNoted && !trial?.renews ? undefined : trial;
  if (rendered && repeats(rendered.next, base.release)) return { ...anew(rendered), same: base };
  if (rendered && !(await isSameAs(base, rendered, source, release))) return anew(rendered);
  // Someone else's release is theirs to keep current.
  if (!release.isOwned(base) && !source.options.adopt) return { rendered, same: base, reads: undefined };

  const reads = await checkRendering(base, isNoted ? (await release.notes()).reads : undefined, subject);
  if (reads !== 'outdated') return { rendered, same: base, reads };
  const next = trial ?? (await render());
  return { ...anew(next), same: repeats(next.next, base.release) ? base : undefined, isOutdated: true };
}
