import { SlipwayError } from '../errors.ts';
import { maskedParts, type Evaluator } from '../output/evaluate.ts';
import { givenOptions } from '../plan/check-plan.ts';
import { findInvalidOptions } from '../plan/option-schemas.ts';
import { COMMON_SCHEMAS } from '../plan/step.ts';
import type { Tool } from '../process/tools.ts';
import { isVendorTool, type VendorTool } from '../process/vendor-tool.ts';
import { holdsSecret } from '../secrets/holds-secret.ts';
import type { AnyDefinition, ValidationContext } from '../step/definition.ts';
import type { StepSpec } from '../step/spec.ts';
import type { Session } from './session.ts';

/** The values of some or all of a step's options. */
export interface StepOptions {
  readonly values: Record<string, unknown>;
  readonly sensitive: ReadonlySet<string>;
  /** The strings and numbers that make those options sensitive. */
  readonly secrets: readonly unknown[];
  readonly unknown: boolean;
}

export async function evaluateOptions(
  options: Readonly<Record<string, unknown>>,
  evaluator: Evaluator,
): Promise<StepOptions> {
  const [values, sensitive] = [{ ...options }, new Set<string>()];
  let [unknown, secrets] = [false, [] as unknown[]];
  for (const name of Object.keys(options)) {
    if (typeof options[name] !== 'object') continue;
    // Wrapped, so that a sensitive output that is a whole option is remembered like a nested one.
    const evaluated = await evaluator.evaluate([options[name]]);
    values[name] = (evaluated.value as unknown[])[0];
    unknown ||= evaluated.unknown;
    if (!evaluated.sensitive) continue;
    sensitive.add(name);
    secrets = [...secrets, ...maskedParts(evaluated.value, evaluated.shown)];
  }
  return { values, sensitive, secrets, unknown };
}

/** Checks the options that are known by now against the step's schemas and its `validate`. */
export async function validateStep(step: StepSpec, options: StepOptions, session: Session): Promise<void> {
  const { definition } = step;
  const isDeferred = (name: string) => name in step.own && !(name in options.values);
  // The literal ones were checked with the plan.
  const problems = step.isLiteral
    ? []
    : await findInvalidOptions(options.values, definition.options ?? {}, isDeferred);
  if (problems.length > 0) throw new SlipwayError('INVALID_OPTION', problems.join(' '));
  await session.substitute(definition).validate?.(options.values, validationContext(step, options, session));
}

/** The values of options that every step takes, checked as far as they are known. */
export async function evaluateCommon(
  options: Readonly<Record<string, unknown>>,
  evaluator: Evaluator,
): Promise<StepOptions> {
  const common = await evaluateOptions(options, evaluator);
  const problems = common.unknown ? [] : await findInvalidOptions(common.values, COMMON_SCHEMAS);
  if (problems.length > 0) throw new SlipwayError('INVALID_OPTION', problems.join(' '));
  return common;
}

export function toolsOf(step: StepSpec, options: StepOptions, session: Session): readonly Tool[] {
  const { tools = [] } = session.substitute(step.definition);
  return typeof tools === 'function'
    ? tools(options.values, validationContext(step, options, session))
    : tools;
}

export function vendorToolsOf(step: StepSpec, options: StepOptions, session: Session): VendorTool[] {
  return toolsOf(step, options, session).filter(isVendorTool);
}

/** Whether a step has code that runs without a change, as `diff`, `render` and `status` call it. */
export function usesToolsInPreviews(definition: AnyDefinition): boolean {
  return ['read', 'render', 'diff', 'recheck', 'sources'].some((hook) => Reflect.get(definition, hook));
}

function validationContext(
  step: StepSpec,
  { sensitive, secrets }: StepOptions,
  session: Session,
): ValidationContext<Record<string, unknown>> {
  return {
    name: step.name,
    cwd: session.settings.cwd,
    sandbox: session.platform.isSandboxed,
    given: givenOptions(step),
    tool: (tool) => session.tool(tool),
    sensitive,
    isSecret: (value) => holdsSecret(value, secrets),
  };
}
