import pLimit from 'p-limit';
import {
  isSlipwayError,
  listSome,
  ownerOf,
  Preview,
  SlipwayError,
  type BaseContext,
  type Evaluated,
  type Node,
  type Session,
  type StepSpec,
} from '#core';
import { MergedObjectsError } from '#kube';
import { verifyStep } from '../change-set/verify-step.ts';
import { isMisspelling } from '../objects/misspelt.ts';
import { CertainRefusal } from '../objects/tentative-refusal.ts';
import { meanwhileOf, planRefusals, whateverPlaceholders } from './plan-refusals.ts';
import { ancestorsOf, mayPublish, type Proposal } from './proposal.ts';
import { freshnessOf } from './stale-outputs.ts';

/** A cluster that does not answer is the steps' own to wait for. */
const LIMIT_MS = 60_000;

export interface RunUnderWay {
  readonly nodes: readonly Node[];
  readonly results: ReadonlyMap<StepSpec, Evaluated>;
}

const UNKNOWN: Proposal = { changes: [], state: 'incomplete' };

/** Verifies some steps side by side. It has a proposal for each step that is still to run. */
export async function verifyPlan(
  isChosen: (node: Node) => boolean,
  { nodes, results }: RunUnderWay,
  session: Session,
): Promise<{ proposals: Map<Node, Proposal>; preview: Preview }> {
  const started = new Map<Node, Promise<Proposal>>();
  const isStale = async (node: Node) => (await freshnessOf(node, started, preview)) !== 'fresh';
  const preview: Preview = new Preview(nodes, session, { results, isSilent: true, isStale });
  const limit = pLimit(session.settings.concurrency);
  // Each node comes after all that it needs, so those have their turn first.
  for (const node of nodes.filter(({ step }) => !results.has(step))) {
    const isVerified = isChosen(node) && node.step.definition.dryRun;
    const mayFetch = () => !ancestorsOf(node).some((one) => started.has(one) && mayPublish(one));
    started.set(node, isVerified ? limit(verifyOne, node, mayFetch(), preview) : Promise.resolve(UNKNOWN));
  }
  const proposals = new Map<Node, Proposal>();
  for (const [node, proposal] of started) proposals.set(node, await proposal);
  return { proposals, preview };
}

/** Tells the session which steps can never work. */
export function refuseSteps(proposals: ReadonlyMap<Node, Proposal>, session: Session): void {
  for (const [node, { changes }] of proposals) {
    if (!changes.some(({ tentative, refusal }) => tentative ?? refusal)) continue;
    const refusals = planRefusals(changes, meanwhileOf(node, proposals)).flatMap(
      ({ refusal }) => refusal ?? [],
    );
    const messages = refusals.map(({ message }) => message);
    if (refusals[0])
      session.refusals.set(node, new SlipwayError(refusals[0].code, listSome(messages, 10, '\n')));
  }
  haltIfRefused(session);
}

export function haltIfRefused(session: Session): void {
  if (session.refusals.size > 0 && !session.settings.keepGoing)
    session.halt(new SlipwayError('ABORTED', 'A step can never work.'));
}

async function verifyOne(node: Node, mayFetch: boolean, preview: Preview): Promise<Proposal> {
  const { step } = node;
  const resolved = await preview.consider(node).catch(() => 'unknown' as const);
  if (!resolved) return { changes: [], state: 'skipped' };
  if (resolved === 'unknown' || resolved.holds !== true || resolved.once || ownerOf(step)) return UNKNOWN;
  const hasPlaceholders = resolved.options.unknown === true;
  const known = { mayFetch, hasPlaceholders };
  try {
    const placement = { ...resolved, timeoutMs: Math.min(resolved.timeoutMs, LIMIT_MS) };
    const definition = preview.session.substitute(step.definition);
    const verify = (context: BaseContext) => verifyStep(definition, resolved.options.values, context, known);
    const { value: changes } = await preview.withContext(step, placement, verify);
    if (!changes) return UNKNOWN;
    // Such a refusal names none of what the step would have.
    if (changes.some(isMisspelling)) return { changes, state: 'incomplete' };
    return hasPlaceholders
      ? { changes: changes.map(whateverPlaceholders), state: 'incomplete', namespace: resolved.namespace }
      : { changes, state: 'complete', namespace: resolved.namespace };
  } catch (error) {
    const restsOn =
      error instanceof CertainRefusal || error instanceof MergedObjectsError
        ? 'plan'
        : isSlipwayError(error) && /^(INVALID_|REMOVED_API)/.test(error.code)
          ? 'cluster'
          : undefined;
    if (!restsOn || hasPlaceholders) return UNKNOWN;
    const { code, message } = error as SlipwayError;
    return {
      changes: [{ action: 'update', object: step.id, tentative: { code, message, restsOn } }],
      state: 'complete',
    };
  }
}
