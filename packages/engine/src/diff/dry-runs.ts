import pLimit from 'p-limit';
import {
  hasPlaceholder,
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
import { PlanFault, type TriedChange } from '../objects/objection.ts';
import { verifyStep } from '../change-set/verify-step.ts';
import { ancestorsOf } from './forecast.ts';
import { mayPublish, planRefusals, priorOf, retriesOf, whateverPlaceholders } from './plan-refusals.ts';

/** A cluster that does not answer is the steps' own to wait for. */
const LIMIT_MS = 60_000;

export interface RunUnderWay {
  readonly nodes: readonly Node[];
  readonly results: ReadonlyMap<StepSpec, Evaluated>;
}

interface Trial {
  readonly changes: readonly TriedChange[];
  /** They are all that the step would do. */
  readonly isKnown: boolean;
}

const UNKNOWN: Trial = { changes: [], isKnown: false };

/** Tries the changed steps of one cluster side by side, and tells the session which of them can never work. */
export async function tryAll(
  cluster: unknown,
  { nodes, results }: RunUnderWay,
  session: Session,
): Promise<void> {
  const preview = new Preview(nodes, session, { results, isSilent: true });
  const here = nodes.filter(
    (node) => node.cluster === cluster && node.step.definition.dryRun && !results.has(node.step),
  );
  const limit = pLimit(session.settings.concurrency);
  const tried = new Map(await limit.map(here, async (node) => [node, await tryOne(node, preview)] as const));

  for (const [node, { changes }] of tried) {
    if (!changes.some(({ objection, refusal }) => objection ?? refusal)) continue;
    const earlier = ancestorsOf(node)
      .filter(({ step }) => !results.has(step))
      .map((one) => priorOf(one, tried.get(one) ?? UNKNOWN));
    const refusals = planRefusals(changes, [...earlier, retriesOf(node)]).flatMap(
      ({ refusal }) => refusal ?? [],
    );
    const messages = refusals.map(({ message }) => message);
    if (refusals[0])
      session.refusals.set(node, new SlipwayError(refusals[0].code, listSome(messages, 10, '\n')));
  }
  if (session.refusals.size > 0 && !session.settings.keepGoing)
    session.halt(new SlipwayError('ABORTED', 'A step can never work.'));
}

async function tryOne(node: Node, preview: Preview): Promise<Trial> {
  const { step } = node;
  const prospect = await preview.consider(node).catch(() => 'unknown' as const);
  if (!prospect) return { changes: [], isKnown: true };
  if (
    prospect === 'unknown' ||
    prospect.holds !== true ||
    hasPlaceholder(prospect.namespace) ||
    prospect.once ||
    ownerOf(step)
  )
    return UNKNOWN;
  const hasPlaceholders = prospect.options.unknown === true;
  const known = { mayFetch: !ancestorsOf(node).some(mayPublish), hasPlaceholders };
  try {
    const placement = { ...prospect, timeoutMs: Math.min(prospect.timeoutMs, LIMIT_MS) };
    const definition = preview.session.substitute(step.definition);
    const verify = (context: BaseContext) => verifyStep(definition, prospect.options.values, context, known);
    const { value: changes } = await preview.withContext(step, placement, verify);
    if (!changes) return UNKNOWN;
    return hasPlaceholders
      ? { changes: changes.map(whateverPlaceholders), isKnown: false }
      : { changes, isKnown: true };
  } catch (error) {
    const restsOn =
      error instanceof PlanFault
        ? 'plan'
        : isSlipwayError(error) && /^(INVALID_|REMOVED_API)/.test(error.code)
          ? 'cluster'
          : undefined;
    if (!restsOn || hasPlaceholders) return UNKNOWN;
    const { code, message } = error as SlipwayError;
    return {
      changes: [{ action: 'update', object: step.id, objection: { code, message, restsOn } }],
      isKnown: true,
    };
  }
}
