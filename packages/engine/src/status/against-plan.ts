import pLimit from 'p-limit';
import {
  abandonOnAbort,
  groupBy,
  hasPlaceholder,
  isSlipwayError,
  messageOf,
  withTimeLimit,
  type Node,
  type Preview,
  type ResolvedStep,
} from '#core';
import { diffPruning } from '../diff/diff-pruning.ts';
import { isChange, type Proposal } from '../diff/proposal.ts';
import { canDiff, proposeStep } from '../diff/propose-step.ts';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import type { StepDefinition } from '../step/define.ts';
import type { DesiredRelease } from '../step/desired.ts';
import { fullContext, type FullContext } from '../step/full-context.ts';
import { certainChanges, describeChanges } from './differences.ts';
import type { Health } from './health.ts';
import { findFailedTest, findStoredDifference } from './stored-release.ts';

/** A repository that is down must not hold `status` up for a step's whole timeout. */
const LIMIT_MS = 30_000;
/** With these, `up` would fail on any machine. Other errors may be this machine's, which needs no Helm and no key. */
const PLAN_FAULT = /^(INVALID_|MISSING_FILE|REMOVED_API|CONFLICT|NEEDS_PURGE|DOWNGRADE)/;
const INCOMPLETE: Proposal = { state: 'incomplete', changes: [] };

/** One step, against what the plan says of it. */
export interface Comparison {
  readonly proposal: Proposal;
  /** Why it is not as a successful `up` would leave it. */
  readonly difference?: Health | undefined;
  /** Why it could not be compared in full, although all of its options are known. */
  readonly obstacle?: string;
}

/** What the change set says of each step, and what `up --prune` would remove, by the step's id. */
export async function compareWithPlan(preview: Preview, absent: ReadonlySet<Node>) {
  const { nodes, session } = preview;
  const compared = await pLimit(session.settings.concurrency).map(
    nodes,
    async (node) =>
      [node, absent.has(node) ? { proposal: INCOMPLETE } : await compareStep(node, preview)] as const,
  );
  const proposals = new Map(compared.map(([node, { proposal }]) => [node, proposal]));
  // A handler's code may fail on this machine, and the other steps' health is still worth having.
  const pruning = await diffPruning(proposals, preview).catch(() => session.halted.throwIfAborted());
  const byStep = pruning ? groupBy(pruning, ({ id }) => id) : undefined;
  const removalsOf = (id: string): VerifiedChange[] | undefined =>
    byStep && (byStep.get(id) ?? []).flatMap(({ changes }) => changes.filter(isChange));
  return { comparisons: new Map<Node, Comparison>(compared), removalsOf };
}

async function compareStep(node: Node, preview: Preview): Promise<Comparison> {
  if (!(await preview.holds(node))) return { proposal: { state: 'skipped', changes: [] } };
  if (!canDiff(preview.session.substitute(node.step.definition))) return { proposal: INCOMPLETE };
  const limited = <T>(work: Promise<T>) =>
    withTimeLimit(LIMIT_MS, (limit) => abandonOnAbort(work, limit), preview.session.halted);
  let inRelease: InRelease | undefined;
  try {
    const resolved = await preview.consider(node);
    if (resolved?.holds !== true || resolved.target?.unknown || hasPlaceholder(resolved.namespace))
      return { proposal: INCOMPLETE };
    const hasPlaceholders = resolved.options.unknown === true;
    inRelease = releaseOf(node, resolved, preview);
    // What a chart makes of a placeholder cannot be told from a change.
    const stored =
      hasPlaceholders && (await limited(inRelease(storedIn({ hasPlaceholders, mayFetch: true }))));
    if (stored) return { proposal: INCOMPLETE, ...stored };

    const proposal = await limited(proposeStep(node, new Map(), preview));
    const changes = certainChanges(proposal.changes, { hasPlaceholders });
    if (changes.length > 0)
      return { proposal, difference: { state: 'pending', message: describeChanges(changes) } };
    return { proposal, difference: await inRelease(findFailedTest) };
  } catch (error) {
    preview.session.halted.throwIfAborted();
    const code = isSlipwayError(error) ? error.code : '';
    if (PLAN_FAULT.test(code))
      return {
        proposal: INCOMPLETE,
        difference: { state: 'pending', message: `up would fail: ${messageOf(error)}` },
      };
    const mayFetch = code === 'MISSING_TOOL';
    const stored = await inRelease?.(storedIn({ hasPlaceholders: false, mayFetch })).catch(() => undefined);
    return { proposal: INCOMPLETE, obstacle: messageOf(error), ...stored };
  }
}

/** Resolves to nothing for a step that has no release. */
type InRelease = <T>(
  work: (release: DesiredRelease, context: FullContext) => Promise<T>,
) => Promise<T | undefined>;

function releaseOf({ step }: Node, resolved: ResolvedStep, preview: Preview): InRelease {
  const { desire } = step.definition as StepDefinition<object, unknown>;
  return async (work) => {
    const { value } = await preview.withContext(step, resolved, async (base) => {
      const context = fullContext(base);
      const release = (await desire?.(resolved.options.values, context))?.release;
      return release && work(release, context);
    });
    return value;
  };
}

function storedIn(known: Parameters<typeof findStoredDifference>[2]) {
  return async (release: DesiredRelease, context: FullContext): Promise<Pick<Comparison, 'difference'>> => {
    const found = await findStoredDifference(release, context, known);
    const message = `it is not as the plan says: ${found}`;
    return { difference: found ? { state: 'pending', message } : await findFailedTest(release, context) };
  };
}
