import {
  messageOf,
  preflightSteps,
  renderStep,
  type BaseContext,
  type Node,
  type Plan,
  type Preview,
} from '#core';
import { isMisspelling, type VerifiedChange } from '#engine';
import { withPrerequisites, type SurveyedPlan } from '../survey/plans.ts';
import { underEachPreset, type SurveyOptions } from '../survey/presets.ts';

/** What one step would do, as far as that is known without a cluster. Secrets are masked. */
export interface RehearsedStep {
  readonly error?: string;
  /** Why `up` would refuse it in any cluster. */
  readonly refusal?: string | undefined;
  readonly content?: unknown;
}

export interface Rehearsal {
  /** Where the plan's relative paths start. */
  readonly cwd: string;
  /** Without a preset, and then under each. `checks` has the error of those that come before the steps. */
  readonly runs: readonly {
    readonly preset: string | undefined;
    readonly checks: RehearsedStep;
    readonly steps: Readonly<Record<string, RehearsedStep>>;
  }[];
}

/** Takes a plan through all that `up` does before its first write and that needs no cluster, and notes what it would install. */
export async function rehearse(plan: Plan<unknown>, options: SurveyOptions): Promise<Rehearsal> {
  const runs: Rehearsal['runs'][number][] = [];
  for (const one of await withPrerequisites(plan, options)) runs.push(...(await rehearseOne(one)));
  return { cwd: options.cwd ?? '.', runs };
}

async function rehearseOne({ prefix, plan, options }: SurveyedPlan): Promise<Rehearsal['runs']> {
  const runs: Rehearsal['runs'][number][] = [];
  await underEachPreset(plan, options, async (preview, preset) => {
    const { nodes, evaluator, session } = preview;
    const attempt = (work: () => Promise<RehearsedStep>) =>
      work().catch((error: unknown) => {
        session.halted.throwIfAborted();
        return { error: messageOf(error) };
      });
    const checks = await attempt(async () => {
      // The programs that are not packed are the user's to have.
      await session.platform.checkSources(await preflightSteps(nodes, evaluator, session, () => false));
      return {};
    });
    const steps = await Promise.all(
      nodes.map((node) =>
        session.limit(async () => [prefix + node.step.id, await attempt(() => rehearseStep(node, preview))]),
      ),
    );
    const run = { preset, checks, steps: Object.fromEntries(steps) as object };
    runs.push(session.secrets.scrubData(asJson(run)) as (typeof runs)[number]);
  });
  return runs;
}

async function rehearseStep(node: Node, preview: Preview): Promise<RehearsedStep> {
  const { definition } = node.step;
  const resolved = await preview.consider(node, { withCluster: false });
  if (!resolved) return {};
  const conditions = await preview.evaluator.evaluate(node.conditions).catch(() => undefined);
  const around = {
    kind: definition.kind,
    needs: node.needs.map(({ step }) => step.id),
    when: conditions?.value,
    namespace: resolved.namespace,
  };
  if (!definition.render) return { content: { ...around, options: asJson(resolved.options.values) } };

  const { objects } = await renderStep(node, preview);
  const verify = async (context: BaseContext) => definition.diff?.(resolved.options.values, context);
  const verified = definition.dryRun
    ? await preview.withContext(node.step, resolved, verify).catch(() => undefined)
    : undefined;
  const misspelt: VerifiedChange | undefined = verified?.value?.find(isMisspelling);
  return { content: { ...around, objects }, refusal: misspelt?.tentative?.message };
}

/** Functions are left out, and so is what has a circle in it. */
function asJson(value: unknown): unknown {
  try {
    return JSON.parse(
      JSON.stringify(value, (_key, part: unknown) => (typeof part === 'bigint' ? String(part) : part)),
    );
  } catch {
    return undefined;
  }
}
