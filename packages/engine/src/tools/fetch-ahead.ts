import {
  describeStep,
  downloadFor,
  groupBy,
  listSome,
  Preview,
  SlipwayError,
  withPrefix,
  type Node,
  type Session,
} from '#core';
import { kubernetesOf } from '../session/kubernetes.ts';
import { sourceOfTool } from '../sources/tool-store.ts';
import { toolsOfStep } from './plan-tools.ts';

/** Fetches the tools of the steps that are sure to run, before any step starts. Another step gets its tools in its turn. */
export async function fetchToolsAhead(nodes: readonly Node[], session: Session): Promise<void> {
  const { sources } = kubernetesOf(session);
  // No step has a result yet, and none is read: what it yields now may be different in its turn.
  const preview = new Preview([], session, { withoutClusters: true, isSilent: true });
  const faults: SlipwayError[] = [];
  const fetchFor = async (node: Node) => {
    const { id, tools } = await toolsOfStep(node, preview);
    if (tools.length === 0) return;
    const isSure =
      (await preview.holds(node).catch(() => false)) === true && !(await mayHaveRun(node, session));
    for (const tool of tools) {
      const work = async () =>
        isSure ? session.platform.fetchTool(tool, id) : sources.assertLocked(sourceOfTool(downloadFor(tool)));
      await work().catch((error: unknown) => faults.push(withPrefix(describeStep(node.step), error)));
    }
  };
  const users = nodes.filter(
    ({ step }) => step.definition.tools !== undefined || 'handlers' in step.definition,
  );
  await Promise.all(users.map((node) => session.limit(fetchFor, node)));
  session.halted.throwIfAborted();
  // Twenty steps that lack one tool are one problem.
  const distinct = [...groupBy(faults, ({ cause }) => cause).values()].map(([first]) => first);
  if (distinct[0])
    throw new SlipwayError(
      distinct[0].code,
      listSome(distinct.map(({ message }) => message).toSorted(), 20, '\n'),
    );
}

/** A step that runs `once` needs no tool for a result that the record has. */
async function mayHaveRun(node: Node, session: Session): Promise<boolean> {
  if (node.step.common.once !== true || kubernetesOf(session).startsEmpty) return false;
  const preview = new Preview([], session, { isSilent: true });
  const resolved = await preview.consider(node).catch(() => undefined);
  if (!resolved || resolved.options.unknown || resolved.target?.unknown) return true;
  return (await preview.recall(node, resolved).catch(() => undefined)) !== undefined;
}
