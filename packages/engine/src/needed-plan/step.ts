import {
  buildGraph,
  findStrayInputs,
  functionOption,
  isPlainObject,
  optional,
  plainObject,
  presetsOf,
  productOf,
  rangeOption,
  RUN_SCHEMAS,
  SlipwayError,
  stringOption,
  timeoutOption,
  withPrefix,
  type Change,
} from '#core';
import { connectionOf, describeRef } from '#kube';
import { defineStep } from '../change-set/define-step.ts';
import { diffSteps } from '../diff/diff.ts';
import { isChange } from '../diff/proposal.ts';
import type { PlanDiff } from '../diff/step-diff.ts';
import { inputsOfPlan, isKnown, neededInstall, NEEDS_PLAN, type Need } from '../prerequisite/need.ts';
import { decideNeed } from '../prerequisite/plan-need.ts';
import { installRef, peekAtInstall } from '../session/needed-install.ts';
import { sharedInstallsOf } from '../session/shared-installs.ts';
import { isAccepted } from '../session/usage.ts';
import { fullContext, type FullContext } from '../step/full-context.ts';
import { claimInstall, inputsFor, nestForUp } from './claim.ts';
import { awaitReady } from './await-ready.ts';
import { lookInto, readYield, toResult } from './look.ts';
import { findUnfinished } from './unfinished.ts';

const MARK = { [NEEDS_PLAN]: true };

/** Needs another plan installed, and yields its outputs. */
export const neededPlan = defineStep<Need, Record<string, unknown>>({
  ...MARK,
  kind: 'prerequisite',
  cluster: 'required',
  publicResult: true,
  // The other run gives up its lock first.
  windDown: '20s',
  options: {
    plan: functionOption,
    instance: RUN_SCHEMAS.instance,
    preset: stringOption,
    inputs: optional('an object of values by name', plainObject),
    accept: rangeOption,
    limit: timeoutOption,
  },
  validate,
  keptIfUndefined: ({ inputs }) => (isPlainObject(inputs) ? Object.values(inputs) : []),
  // The other plan's rights are found from that plan.
  rights: () => [],

  async apply(need, base) {
    const context = fullContext(base);
    const install = neededInstall(need);
    await context.record.add([{ ...installRef(install), origin: 'made' }]);
    const { change, remarks } = await predict(need, context);
    for (const remark of remarks) context.warn(remark);
    const outputs = await context.wait(async (waiting) => {
      const fresh = change.action === 'keep' ? undefined : await claimInstall(need, waiting);
      return fresh ?? awaitReady(need, waiting);
    });
    context.progress(`"${need.instance}" is installed`);
    return toResult(outputs, context);
  },

  async read(need, base) {
    const context = fullContext(base);
    if (!context.hasCluster) return 'unknown';
    const { change } = await predict(need, context);
    if (change.action === 'install') return 'absent';
    const choices = change.action === 'follow' ? inputsFor(need, change.chooses, context) : {};
    const { outputs, missing } = await lookInto(await nestForUp(need, choices, context), readYield);
    return missing.length > 0 ? 'unknown' : { output: toResult(outputs, context) };
  },

  async diff(need, base): Promise<(Change | PlanDiff)[]> {
    const context = fullContext(base);
    const ref = installRef(neededInstall(need));
    const { apiVersion, kind, ...metadata } = ref;
    const subject = { object: describeRef(ref), after: { apiVersion, kind, metadata } };
    if (!context.hasCluster) return [{ ...subject, action: 'create', unverified: true }];
    const { change, refusal: ofVersion, remarks, isOwn } = await predict(need, context);
    const place = { install: neededInstall(need), connection: await connectionOf(context.kube) };
    const unfinished = isOwn && change.action === 'accept' ? await findUnfinished(place, context) : undefined;
    const refusal = ofVersion ?? (unfinished?.mayBeUnderWay ? undefined : unfinished?.error);
    if (!isKnown([need.preset, need.inputs]))
      return [{ ...subject, action: change.action === 'install' ? 'create' : 'unchanged' }];
    if (refusal)
      return [{ ...subject, action: 'update', refusal: { code: refusal.code, message: refusal.message } }];
    if (!('chooses' in change))
      return [{ ...subject, action: 'unchanged', ...(remarks.length > 0 && { note: remarks.join('. ') }) }];

    const nested = await nestForUp(need, inputsFor(need, change.chooses, context), context);
    const steps = await lookInto(nested, diffSteps, { mayLack: false }).catch((error: unknown) => {
      throw withPrefix(`in the install "${need.instance}"`, error);
    });
    const hasChanges = steps.some(({ changes }) => changes.some(isChange));
    return [
      {
        ...subject,
        action: change.action === 'install' ? 'create' : hasChanges ? 'update' : 'unchanged',
        steps,
      },
    ];
  },
});

async function validate({ plan, preset, inputs, accept }: Partial<Need>): Promise<void> {
  if (!plan) return;
  const { name, version } = productOf(plan());
  const refuse = (fault: string) => new SlipwayError('INVALID_OPTION', `the plan "${name}": ${fault}`);
  const [stray] = findStrayInputs(inputsOfPlan(plan()), presetsOf(plan()), { preset, inputs });
  if (stray) throw refuse(stray);
  const cluster = buildGraph(plan()).find((node) => node.cluster !== undefined);
  if (cluster)
    throw refuse(
      `its step "${cluster.step.id}" names a cluster, but a prerequisite runs on that of its user.`,
    );
  if (accept !== undefined && !(await isAccepted(version, accept)))
    throw refuse(
      `it has ${version === undefined ? 'no version' : `the version ${version}`}, and "accept" is "${accept}".`,
    );
}

/** It takes no lock. */
async function predict(need: Need, context: FullContext) {
  const shared = sharedInstallsOf(context);
  const entries = await peekAtInstall(neededInstall(need), await connectionOf(context.kube), shared.session);
  return decideNeed(need, entries, { ...context, shared });
}
