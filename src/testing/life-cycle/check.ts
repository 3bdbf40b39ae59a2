import {
  formatFindings,
  hasPlaceholder,
  isPlan,
  isSlipwayError,
  listSome,
  messageOf,
  optionsOf,
  SlipwayError,
  withPreview,
  type Kept,
  type Plan,
  type RunResult,
} from '#core';
import type { StepDiff, StepHealth } from '#engine';
import { installOf } from '#inventory';
import type { Kube } from '#kube';
import { platformFor } from '../../platform.ts';
import { ONLY_FOR_UP, type DownOptions, type RunOptions } from '../../run.ts';
import { takeCensus, type Census } from './census.ts';
import { changesBetween, leftovers, lostClaims, lostValues, recordName } from './compare.ts';

/** The stages of `checkLifeCycle`, in their order. */
export type LifeCycleStage =
  | 'diff'
  | 'up'
  | 'unchanged run'
  | 'status'
  | 'down'
  | 'up on the kept data'
  | 'purge'
  | 'nothing left';

/** With these, a run would be only part of an install, or would lose values on purpose. */
const REFUSED = ['only', 'deps', 'rotate', 'purge'] as const;

/** The options of `checkLifeCycle`: those of `up`, such as `inputs` and `preset`. Each of its runs gets them. */
export type LifeCycleOptions = Omit<RunOptions, 'cluster' | 'sandbox' | (typeof REFUSED)[number]>;

/** A plan has failed a stage of `checkLifeCycle`. */
export class LifeCycleError extends SlipwayError {
  override name = 'LifeCycleError';
  readonly stage: LifeCycleStage;

  constructor(stage: LifeCycleStage, message: string) {
    super('TEST_FAILED', message);
    this.stage = stage;
  }
}

interface Verbs {
  readonly kube: Kube;
  up(plan: Plan<unknown>, options: LifeCycleOptions): Promise<RunResult<unknown>>;
  down(plan: Plan<unknown>, options: DownOptions): Promise<RunResult<unknown>>;
  diff(plan: Plan<unknown>, options: LifeCycleOptions): Promise<StepDiff[]>;
  status(plan: Plan<unknown>, options: LifeCycleOptions): Promise<StepHealth[]>;
}

const MOST_FAULTS = 20;

export async function checkLifeCycle(
  sandbox: Verbs,
  plan: Plan<unknown>,
  options: LifeCycleOptions,
): Promise<RunResult<unknown>> {
  const look = () => takeCensus(sandbox.kube);
  const start = await look();
  assertUsable(plan, options, start);
  const remove = (purge: boolean) => sandbox.down(plan, { ...forDown(options), purge });

  let stage: LifeCycleStage = 'diff';
  // A run that has failed leaves things behind, which would be in the way of the next plan.
  let needsPurge = false;
  try {
    assertNone(refusalsIn(await sandbox.diff(plan, options)));

    [stage, needsPurge] = ['up', true];
    const result = await sandbox.up(plan, options);
    const first = await look();

    stage = 'unchanged run';
    await sandbox.up(plan, options);
    const installed = await look();
    assertNone(changesBetween(first, installed, start));
    assertNone(changesIn(await sandbox.diff(plan, options)));

    stage = 'status';
    assertNone(troublesIn(await sandbox.status(plan, options)));

    stage = 'down';
    await remove(false);
    const removed = await look();
    assertNone(lostClaims(installed, removed));

    stage = 'up on the kept data';
    await sandbox.up(plan, options);
    const again = await look();
    assertNone([...lostClaims(installed, again), ...lostValues(installed, removed, again)]);

    [stage, needsPurge] = ['purge', false];
    const { kept } = await remove(true);

    stage = 'nothing left';
    const left = leftovers(start, await look());
    assertNone(left.length > 0 ? [...left, ...kept.map(describeKept)] : []);
    return result;
  } catch (error) {
    if (needsPurge) await remove(true).catch(() => {});
    // Anything else is from the test's own handlers, and its runner knows best how to show it.
    if (!isSlipwayError(error)) throw error;
    const details = (await scrub(messageOf(error), plan, options)).replaceAll(/^/gm, '  ');
    const subject = options.instance ?? plan.name;
    throw new LifeCycleError(stage, `The life cycle of "${subject}" failed at "${stage}":\n${details}`);
  }
}

function assertUsable(plan: Plan<unknown>, options: RunOptions, start: Census): void {
  const refuse = (problem: string) => new SlipwayError('INVALID_OPTION', `checkLifeCycle(): ${problem}`);
  if (!isPlan(plan)) throw refuse('expected a plan, as plan() returns it.');
  const refused = REFUSED.find((name) => options[name] !== undefined);
  if (refused) throw refuse(`"${refused}" does not apply to a whole life cycle.`);
  const { instance, name, stateNamespace } = installOf(
    options.instance ?? plan.name,
    optionsOf(plan).stateNamespace as string | undefined,
  );
  if (
    [...start.values()].some((one) => recordName(one) === name && one.metadata.namespace === stateNamespace)
  )
    throw refuse(
      `"${instance}" or its data is on this sandbox already, and the check would purge it. Remove it first with down(plan, { purge: true }).`,
    );
}

function assertNone(faults: readonly string[]): void {
  if (faults.length > 0) throw new SlipwayError('TEST_FAILED', listSome(faults, MOST_FAULTS, '\n'));
}

function forDown(options: LifeCycleOptions): DownOptions {
  const forUp: readonly string[] = ONLY_FOR_UP;
  return Object.fromEntries(Object.entries(options).filter(([name]) => !forUp.includes(name)));
}

function refusalsIn(steps: readonly StepDiff[]): string[] {
  return steps.flatMap((step) =>
    [step, ...step.changes].flatMap(({ refusal }) =>
      refusal ? `Step "${step.id}": ${refusal.message}` : [],
    ),
  );
}

/** A change that rests on a task's result is only a guess, and the run itself has shown that there was none. */
function changesIn(steps: readonly StepDiff[]): string[] {
  const changes = steps.flatMap(({ id, changes: all }) =>
    all
      .filter((one) => one.action !== 'keep' && !one.unverified && !hasPlaceholder(JSON.stringify(one)))
      .map(({ action, object }) => `Step "${id}" would still ${action} ${object}`),
  );
  return [...refusalsIn(steps), ...changes];
}

function troublesIn(steps: readonly StepHealth[]): string[] {
  return steps
    .filter(({ state }) => ['pending', 'failed', 'absent'].includes(state))
    .map(({ id, state, message, diagnosis }) =>
      [`Step "${id}" is ${state}: ${message}`, diagnosis ? formatFindings(diagnosis) : []].flat().join('\n'),
    );
}

function describeKept({ object, reason }: Kept): string {
  return `The purge kept ${object}: ${reason}`;
}

/** A run masks its own messages. The names in ours come straight from the cluster, and may be made of an input. */
function scrub(
  text: string,
  plan: Plan<unknown>,
  { inputs, preset, cwd }: LifeCycleOptions,
): Promise<string> {
  const options = { inputs, preset, cwd, mayLack: true, withoutClusters: true };
  return withPreview(plan, options, platformFor({}), async ({ session }) =>
    session.secrets.scrub(text),
  ).catch(
    // With such a plan or such inputs, nothing has run.
    () => text,
  );
}
