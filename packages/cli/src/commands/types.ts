import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { listSome, messageOf, SlipwayError } from '#core';
import { platformFor } from '#platform';
import type { Saved, StepTypes } from '#typegen';
import { withInputFlags } from '../inputs/gather.ts';
import { PLAN_ARGUMENT, type PlanFlags } from '../plan/flags.ts';
import { openPlan } from '../plan/open-plan.ts';
import { oneLine } from '../reporters/printable.ts';
import { toTable } from '../reporters/table.ts';

export function addTypes(program: Command): void {
  withInputFlags(program.command('types'))
    .description("write the types of a plan's chart values and custom resources")
    .argument(...PLAN_ARGUMENT)
    .option('--cwd <folder>', "where relative paths start (default: the plan's folder)")
    .option('--check', 'write nothing, and exit with 1 if a file is missing, changed or left over')
    .action(async (file: string, flags: PlanFlags & { check?: boolean }) => {
      const { saveTypes, typeSteps } = await import('#typegen');
      const { plan, options, output } = await openPlan(file, flags).catch(explainMissingTypes);
      const steps = await typeSteps(plan, options, platformFor(options));
      const saved = await saveTypes(steps, resolve(file), { check: flags.check });

      const rows = saved.flatMap((one) => (one.action === 'refused' ? [] : [toRow(one, steps)]));
      const problems = [...steps.flatMap(problemsOf), ...saved.flatMap(refusalOf)];
      const isStale = flags.check && saved.some(({ action }) => !['unchanged', 'refused'].includes(action));
      if (isStale)
        problems.push('The types are stale. Run this command without --check, and commit the files.');
      output.write(toTable(rows).join(''));
      for (const problem of problems) process.stderr.write(`${oneLine(problem)}\n`);
      if (rows.length + problems.length === 0) output.write('The plan has no chart and no CRD.\n');
      if (
        isStale ||
        steps.some(({ state }) => state === 'failed') ||
        saved.some(({ action }) => action === 'refused')
      )
        process.exitCode = 1;
    });
}

function toRow({ id, path, action }: Saved, steps: readonly StepTypes[]): string[] {
  const step = steps.find((one) => one.id === id);
  const names =
    step?.state === 'typed' ? [...(step.module.hasValues ? ['Values'] : []), ...step.module.resources] : [];
  return [action, oneLine(relative('.', path)), listSome(names, 5)];
}

function problemsOf(step: StepTypes): string[] {
  if (step.state === 'typed') return step.gaps.map((gap) => `${step.id}: ${gap}`);
  return step.state === 'empty' ? [] : [`${step.id}: not typed: ${step.reason}`];
}

function refusalOf(saved: Saved): string[] {
  return saved.action === 'refused'
    ? [`${saved.id}: ${relative('.', saved.path)} is not written: ${saved.reason}`]
    : [];
}

/** `import type` needs no file, but a custom resource's function does. */
function explainMissingTypes(error: unknown): never {
  const cause = error instanceof Error ? error.cause : undefined;
  if (!/^Cannot find module '[^']*slipway-types\//.test(messageOf(cause))) throw error;
  const hint =
    'The plan must load before its types are written. Use "import type", or add that import afterwards.';
  throw new SlipwayError('INVALID_PLAN', `${messageOf(error)}\n${hint}`, { cause });
}
