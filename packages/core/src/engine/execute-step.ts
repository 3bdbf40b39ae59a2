import { isSlipwayError, SlipwayError } from '../errors.ts';
import type { Diagnosis } from '../events/diagnosis.ts';
import { known, type Evaluated, type Evaluator } from '../output/evaluate.ts';
import { outputsIn } from '../output/output.ts';
import type { Node } from '../plan/node.ts';
import { DeadlineError } from '../time/signals.ts';
import { Activity } from './activity.ts';
import { act, awaitReady, rollBack, type Underway } from './phases.ts';
import { conditionsHold, prepareStep, resolveTarget } from './prepare-step.ts';
import { Remembering } from './remembering.ts';
import type { Session } from './session.ts';
import { vendorToolsOf } from './validate-step.ts';

export type Outcome = { readonly durationMs: number } & (
  | { readonly status: 'ready' | 'skipped'; readonly result: Evaluated }
  | { readonly status: 'failed'; readonly error: unknown; readonly diagnoses: readonly Diagnosis[] }
  | { readonly status: 'blocked' | 'cancelled' }
);

/** A removal step has no entry in the record, and one that is `aside` is not among the steps that the run announced. One that is taken `again` has been ready before. */
export type Role = 'step' | 'again' | 'removal' | 'aside';

/** Takes one step, whose dependencies have settled, to its end. It never rejects. */
export async function executeStep(
  node: Node,
  evaluator: Evaluator,
  session: Session,
  role: Role,
): Promise<Outcome> {
  const { step } = node;
  const definition = session.substitute(step.definition);
  const activity = new Activity(step, session);
  const announce = (type: 'queued' | 'started') =>
    role !== 'aside' && role !== 'again' && session.emit({ type, id: step.id });
  let started: { at: number; underway: Underway } | undefined;
  const elapsed = () => (started ? Math.round(performance.now() - started.at) : 0);

  const prepare = async () => {
    if (!(await conditionsHold(node, evaluator))) return undefined;
    return Object.assign(await prepareStep(node, evaluator, session), {
      target: await resolveTarget(node, evaluator),
    });
  };

  try {
    // A `.map` is the user's code too, and may hang.
    activity.startClock(session.settings.timeoutMs);
    const prepared = await activity.waits.race(prepare());
    if (!prepared) return { status: 'skipped', result: known(undefined), durationMs: 0 };

    // The wait for the lock has a limit of its own.
    activity.stopClock();
    const trying = role === 'step' ? session.platform.awaitDryRuns(node) : undefined;
    if (trying) await activity.waits.race(trying);
    if (session.refusals.has(node)) throw session.refusals.get(node);
    const entering =
      role === 'step' ? session.platform.enter(node, prepared.target, prepared.namespace) : undefined;
    const memory = entering && (await activity.waits.race(entering));
    const remembering = new Remembering(memory, definition, prepared, session.secrets);
    const tools = remembering.replay && !prepared.ready ? [] : vendorToolsOf(step, prepared.options, session);
    // A download has its own time limit too. A step that lacks a tool does not start, and leaves nothing to undo.
    if (tools.length > 0) await activity.waits.race(activity.tools.add(tools));
    for (const tool of tools) activity.tools.pathOf(tool);

    activity.startClock(prepared.timeoutMs);
    activity.patienceMs = prepared.patienceMs;
    if (!definition.passive) {
      if (activity.mustQueue) announce('queued');
      await activity.takeSlot();
    }
    activity.waits.throwIfCancelled();
    started = { at: performance.now(), underway: { definition, prepared, activity } };
    announce('started');
    return {
      status: 'ready',
      result: await carryOut(started.underway, remembering, session),
      durationMs: elapsed(),
    };
  } catch (error) {
    const refusal = session.refusals.get(node);
    const verdict = refusal ? { status: 'failed' as const, error: refusal } : judge(error, activity);
    if (verdict.status === 'cancelled') return { ...verdict, durationMs: elapsed() };
    // Halting before the slot is released keeps the next step in the queue from starting.
    if (!session.settings.keepGoing) {
      session.halt(new SlipwayError('ABORTED', `Step "${step.id}" failed.`));
    }
    activity.releaseSlot();
    const explained = started
      ? await rollBack(verdict.error, step, started.underway, session)
      : verdict.error;
    return { status: 'failed', error: explained, diagnoses: activity.diagnoses, durationMs: elapsed() };
  } finally {
    activity.end();
  }
}

async function carryOut(underway: Underway, remembering: Remembering, session: Session): Promise<Evaluated> {
  const { definition, prepared, activity } = underway;
  const { replay } = remembering;
  if (remembering.hasRecord) await activity.work.race(remembering.beforeAction());
  if (replay) activity.context('wait', prepared).progress('it has run once, and its options are the same');
  const value = replay ? replay.value : await act(underway);
  activity.hasActed = true;
  activity.releaseSlot();
  if (outputsIn(value).length > 0) {
    throw new SlipwayError(
      'INVALID_PLAN',
      'it returned a step or an output. A result must be a plain value.',
    );
  }

  const inherited = prepared.options.sensitive.size > 0 && !definition.publicResult;
  const marked = inherited || activity.markedSensitive || replay?.sensitive === true;
  if (marked && typeof value === 'string') session.secrets.addDerived(value);
  if (definition.cluster === 'provides') session.platform.announce(value);

  // Once the kind's own readiness has passed, the action is done, whatever the user's `ready` then says.
  if (definition.ready && !replay) await awaitReady('kind', value, underway);
  if (remembering.hasRecord) await activity.work.race(remembering.afterAction(value, marked));
  if (prepared.ready) await awaitReady('user', value, underway);
  return known(value, marked || (!definition.publicResult && session.secrets.occurIn(value)));
}

/** Tells a step's own failure from the echo of its being stopped. */
function judge(
  error: unknown,
  activity: Activity,
): { status: 'cancelled' } | { status: 'failed'; error: unknown } {
  const { work, waits, lastProgress, hasActed } = activity;
  const expiry = work.reason;
  if (expiry instanceof DeadlineError && (waits.reason === expiry || !waits.isEchoedBy(error))) {
    if (isSlipwayError(error) && !work.isEchoedBy(error)) return { status: 'failed', error };
    const message = lastProgress ? `${expiry.message}: ${lastProgress}` : expiry.message;
    return { status: 'failed', error: new SlipwayError(hasActed ? 'NOT_READY' : 'TIMEOUT', message) };
  }
  if (work.reason || waits.isEchoedBy(error)) return { status: 'cancelled' };
  return { status: 'failed', error };
}
