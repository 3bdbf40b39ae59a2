import { SlipwayError, withPrefix } from '../errors.ts';
import type { Evaluator } from '../output/evaluate.ts';
import { isOutput, stepsBehind } from '../output/output.ts';
import { groupBy } from '../plain-data.ts';
import { findActionFaults, withActions } from '../plan/actions.ts';
import { checkPlan } from '../plan/check-plan.ts';
import { buildGraph } from '../plan/graph.ts';
import type { Node } from '../plan/node.ts';
import { findInvalidOptions, findUnknownOptions } from '../plan/option-schemas.ts';
import { isPlan, type Plan } from '../plan/plan.ts';
import { downloadFor, isVendorTool } from '../process/vendor-tool.ts';
import { describeStep } from '../step/spec.ts';
import { describeValue, listSome } from '../text/phrases.ts';
import type { Platform } from './platform.ts';
import { conditionsHold } from './prepare-step.ts';
import type { Session } from './session.ts';
import { RUN_SCHEMAS } from './settings.ts';
import { evaluateCommon, evaluateOptions, toolsOf, validateStep } from './validate-step.ts';

/** Checks the shape of a plan and of the caller's options, and returns the plan's graph. */
export async function checkedGraph(
  plan: Plan<unknown>,
  options: object,
  platform: Platform,
): Promise<readonly Node[]> {
  if (!isPlan(plan)) {
    throw new SlipwayError('INVALID_PLAN', `Expected what plan() returns, but got ${describeValue(plan)}.`);
  }
  const schemas = { ...RUN_SCHEMAS, ...platform.runOptions };
  const faults = [
    ...findUnknownOptions(
      options,
      Object.keys(schemas).filter((name) => !platform.refused?.includes(name)),
    ),
    ...(await findInvalidOptions({ ...options }, schemas)),
  ];
  throwAll(faults.map((fault) => new SlipwayError('INVALID_OPTION', `Run: ${fault}`)));

  const nodes = buildGraph(plan, platform.callerCluster);
  throwAll(await findActionFaults(plan));
  // A slip in an action should show before the day on which the action is needed.
  const whole = withActions(plan);
  if (whole !== plan)
    throwAll(await checkPlan(whole, buildGraph(whole, platform.callerCluster), platform.planOptions));
  throwAll(await checkPlan(plan, nodes, platform.planOptions));
  return nodes;
}

/** Validates what is known of each step, and finds the tools of those that `needsTools`. Resolves to the steps that may run. */
export async function preflightSteps(
  nodes: readonly Node[],
  evaluator: Evaluator,
  session: Session,
  needsTools: (node: Node) => boolean = () => true,
): Promise<Node[]> {
  const problems: SlipwayError[] = [];
  const running: Node[] = [];
  for (const node of nodes) {
    const { step } = node;
    try {
      const conditions = node.conditions.filter(isUpFront);
      if (!(await conditionsHold({ ...node, conditions }, evaluator))) continue;
      running.push(node);
      const options = await evaluateOptions(knownUpFront(step.own), evaluator);
      await validateStep(step, options, session);
      const { timeout, giveUpAfter, retry } = step.common;
      const common = { timeout, giveUpAfter, retry, namespace: node.namespace };
      // The literal ones were checked with the plan.
      if (Object.values(common).some(isOutput)) await evaluateCommon(knownUpFront(common), evaluator);
      for (const tool of needsTools(node) ? toolsOf(step, options, session) : []) {
        if (isVendorTool(tool)) downloadFor(tool);
        // It may be chosen by an option that is not known yet.
        else if (tool !== undefined) session.tool(tool);
      }
    } catch (error) {
      problems.push(withPrefix(describeStep(step), error, 'INVALID_OPTION'));
    }
  }
  // Twenty charts that lack Helm are one problem.
  const distinct = groupBy(problems, (problem) =>
    problem.code === 'MISSING_TOOL' ? String(problem.cause) : problem,
  );
  throwAll([...distinct.values()].map(([first]) => first));
  return running;
}

function isUpFront(value: unknown): boolean {
  return stepsBehind(value).length === 0;
}

function knownUpFront(options: Readonly<Record<string, unknown>>): Readonly<Record<string, unknown>> {
  return Object.fromEntries(Object.entries(options).filter(([, option]) => isUpFront(option)));
}

function throwAll(problems: readonly SlipwayError[]): void {
  // A fault in the plan says more about the exit code than a fault of the machine.
  const leading = problems.find((problem) => problem.code !== 'MISSING_TOOL') ?? problems[0];
  if (!leading) return;
  const messages = problems.map((problem) => problem.message);
  throw new SlipwayError(leading.code, listSome(messages, 20, '\n'));
}
