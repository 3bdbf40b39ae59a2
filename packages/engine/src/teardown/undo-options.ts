import {
  isPlainObject,
  isStoredTool,
  isVendorTool,
  knownAfter,
  Preview,
  SlipwayError,
  stepsBehind,
  toolsOf,
  withFunctionsOf,
  type Node,
  type Run,
  type Tool,
} from '#core';

/** What a step's undo is called with. */
export interface UndoOptions {
  readonly values: Record<string, unknown>;
  readonly tools: readonly Tool[];
}

/**
 * The options as they were recorded, with the functions and the vendors' tools of today's plan. Today's undo was
 * written for those, and a bundle holds no others.
 */
export async function optionsForUndo(
  { step }: Node,
  recorded: unknown,
  { nodes, session }: Run,
): Promise<UndoOptions> {
  const values = { ...(withFunctionsOf(step.own, recorded) as Record<string, unknown>) };
  const { evaluator } = new Preview(nodes, session, { recallResults: true, isSilent: true });
  for (const name of new Set([...Object.keys(values), ...Object.keys(step.own)])) {
    const [given, hadTool] = [step.own[name], holds(values[name], isStoredTool)];
    const mayHaveTool =
      holds(given, isVendorTool) || (step.definition.tools && stepsBehind(given).length === 0);
    if (!hadTool && !mayHaveTool) continue;
    const today = await evaluator.evaluate(given).catch(() => undefined);
    if (hadTool && today?.unknown !== false && !holds(today?.value, isVendorTool))
      throw new SlipwayError(
        'MISSING_TOOL',
        `its undo needs the tool in option "${name}", which is ${knownAfter(given)}.`,
      );
    values[name] = withToolsOf(today?.value, values[name]);
  }
  return {
    values,
    tools: toolsOf(step, { values, sensitive: new Set(), secrets: [], unknown: false }, session),
  };
}

function withToolsOf(today: unknown, recorded: unknown): unknown {
  if (!holds(today, isVendorTool) && !holds(recorded, isStoredTool)) return recorded;
  if (!isPlainObject(today) || !isPlainObject(recorded) || isStoredTool(recorded)) return today;
  const keys = Object.keys({ ...recorded, ...today });
  return Object.fromEntries(keys.map((key) => [key, withToolsOf(today[key], recorded[key])]));
}

function holds(value: unknown, isTool: (part: unknown) => boolean): boolean {
  const hasParts = Array.isArray(value) || isPlainObject(value);
  return isTool(value) || (hasParts && Object.values(value).some((part) => holds(part, isTool)));
}
