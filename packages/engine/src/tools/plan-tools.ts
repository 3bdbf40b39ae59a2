import {
  hasPlaceholder,
  isOutput,
  isVendorTool,
  optionsOf,
  toolsOf,
  usesToolsInPreviews,
  type Node,
  type Preview,
  type ResolvedStep,
  type Tool,
  type VendorTool,
} from '#core';
import { unwrapHandler, type ResourceHandler } from '../step/define-handler.ts';

/** The vendors' programs of one step, as far as they are known before a run. */
export interface ToolsOfStep {
  /** The plan's name, for those of its own `handlers`. */
  readonly id: string;
  readonly node: Node | undefined;
  readonly tools: readonly VendorTool[];
  /** The step may run them to render or to read, and not only to install. */
  readonly servePreviews: boolean;
  /** Why it may have others. */
  readonly gap: string | undefined;
}

export async function listTools(preview: Preview): Promise<ToolsOfStep[]> {
  const { nodes, session } = preview;
  const ofPlan = {
    id: session.plan.name,
    node: undefined,
    tools: toolsOfHandlers(optionsOf(session.plan)).filter(isVendorTool),
    servePreviews: false,
    gap: undefined,
  };
  const ofSteps = await Promise.all(nodes.map((node) => toolsOfStep(node, preview)));
  return [...ofSteps, ofPlan].filter(({ tools, gap }) => tools.length > 0 || gap);
}

export async function toolsOfStep(node: Node, preview: Preview): Promise<ToolsOfStep> {
  const { step } = node;
  const definition = preview.session.substitute(step.definition);
  const own: readonly unknown[] = definition.tools ? await declaredBy(node, preview) : [];
  // A table that is asked for a placeholder has no answer.
  const isOpen = own.some(
    (one) => one === undefined || isOutput(one) || (typeof one === 'string' && hasPlaceholder(one)),
  );
  return {
    id: step.id,
    node,
    tools: [...own, ...toolsOfHandlers(definition)].filter(isVendorTool),
    servePreviews: usesToolsInPreviews(definition),
    gap: isOpen ? 'one of its tools is known only during the run' : undefined,
  };
}

async function declaredBy(node: Node, preview: Preview): Promise<readonly (Tool | undefined)[]> {
  const { step } = node;
  // Tools depend neither on the namespace nor on the options that every step takes.
  const bare = { ...node, namespace: undefined, step: { ...step, common: {} } };
  const asWritten: ResolvedStep['options'] = {
    values: step.own,
    sensitive: new Set(),
    secrets: [],
    unknown: true,
  };
  const isFixed = typeof step.definition.tools !== 'function' || step.isLiteral;
  // Options may well make no sense while a step's `when` is false.
  const resolved = isFixed
    ? undefined
    : await preview.consider(bare, { withCluster: false }).catch(() => undefined);
  try {
    return toolsOf(step, resolved?.options ?? asWritten, preview.session);
  } catch {
    return [undefined];
  }
}

function toolsOfHandlers(owner: object): Tool[] {
  const { handlers = [] } = owner as { handlers?: readonly ResourceHandler[] };
  return handlers.flatMap((handler) => unwrapHandler(handler).tools);
}
