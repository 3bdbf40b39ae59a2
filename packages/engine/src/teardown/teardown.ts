import { readMemo, stepsBehind, type Node, type Run } from '#core';
import { isStep, saveRecord, takeDown, takeDownContainers, type Entry, type LockedRecord } from '#inventory';
import { nearestThatCount } from '../session/ancestors.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import type { FullContext } from '../step/full-context.ts';
import { inReverse, type Stop } from './in-reverse.ts';
import type { Teardown } from './scope.ts';
import { ownerOfRecord, verifyTeardown, type VerifiedTeardown } from './verify-teardown.ts';
import { prerequisiteHandler } from './prerequisite-handler.ts';
import type { UndoOptions } from './undo-options.ts';
import { afterUndo, beforeUndo, callUndo, type UndoCall } from './undo.ts';

/** Removes what is due, in the reverse of the order in which it was installed. */
export async function tearDown(
  run: Run,
  teardowns: readonly Teardown[],
  { others = [], aside = false }: { others?: readonly Omit<Stop, 'after'>[]; aside?: boolean },
): Promise<void> {
  const kubernetes = kubernetesOf(run.session);
  const remove = (teardown: Teardown) => tearDown(run, [teardown], { aside: true });
  const handlers = [prerequisiteHandler(kubernetes.shared, { run, remove }), ...kubernetes.handlers];
  const nodes = new Map(run.nodes.map((node) => [node.step.id, node]));
  const ids = new Set([
    ...others.map(({ id }) => id),
    ...teardowns.flatMap(({ locked }) => stepsOf(locked).map(({ step }) => step)),
  ]);
  const nearest = (starts: readonly Node[]) => nearestThatCount(starts, ({ step }) => ids.has(step.id));

  const verified: VerifiedTeardown[] = [];
  for (const teardown of teardowns) verified.push(await verifyTeardown(teardown, run));
  const stops = verified.flatMap(
    ({ locked, output, leaving, isDue, close, recall, reportHeld, undos }): Stop[] => {
      const { cluster } = locked.connection;
      const label = kubernetes.clusters.labelOf(locked.connection);
      const owner = ownerOfRecord(locked, run);
      const entries = stepsOf(locked).map((entry): Stop => {
        const { step: id, kind, namespace, after } = entry;
        const like = nodes.get(id)?.step.definition.kind === kind ? nodes.get(id) : undefined;
        const work = async (context: FullContext) => {
          reportHeld(context);
          if (leaving.has(id)) await retire(entry, like, undos.get(id), locked, context, run);
          await takeDown(context, handlers, isDue, recall);
        };
        return {
          id,
          kind,
          cluster,
          namespace: namespace || undefined,
          like,
          owner,
          after: [...after, label],
          work,
        };
      });
      // A cluster that lives inside another is finished with before that goes.
      const behind = stepsBehind(output).flatMap(({ id }) => nodes.get(id) ?? []);
      const after = nearest(behind).filter((id) => !locked.entries.get(id));
      const last = teardowns.find(({ closesLast }) => closesLast);
      if (last) after.push(kubernetes.clusters.labelOf(last.locked.connection));
      const work = async (context: FullContext) => {
        await takeDownContainers(context, handlers, isDue);
        await close?.(context);
      };
      return [
        ...entries,
        { id: label, kind: 'record', cluster, namespace: undefined, like: undefined, owner, after, work },
      ];
    },
  );

  for (const { begin } of verified) await begin?.();
  const rest = others.map((other) => ({ ...other, after: nearest(other.like?.needs ?? []) }));
  await run.perform(inReverse([...stops, ...rest]), { aside });
}

export function stepsOf({ entries }: Pick<LockedRecord, 'entries'>): Entry[] {
  return entries.all.filter(isStep);
}

/** Runs the step's undo, with the options and the result that were recorded. */
async function retire(
  entry: Entry,
  node: Node | undefined,
  options: UndoOptions | undefined,
  locked: LockedRecord,
  context: FullContext,
  run: Run,
) {
  const { entries } = locked;
  const { step, memo, undo } = entry;
  entries.describe({ step, removed: true, fields: undefined, outdated: undefined });
  const begun = beforeUndo(entry, {
    purge: context.purge,
    hasResources: entries.resourcesOf(step).length > 0,
  });
  entries.describe({ step, ...begun });
  await saveRecord(locked, context);
  let call: UndoCall | undefined;
  const definition = node?.step.definition;
  if (undo && memo !== undefined && options && definition?.destroy) {
    const { outcome } = readMemo(memo, run.session.secrets);
    context.progress('undoing');
    await context.addTools(options.tools);
    call = await callUndo(
      (watched) => definition.destroy?.(options.values, watched, outcome?.value),
      context,
    );
  } else if (undo) {
    const reason = `${node ? 'its step no longer has one' : 'its step is no longer in the plan'}, so it cannot be run`;
    context.kept(`the undo of "${step}"`, context.purge ? reason : `${reason}. --purge forgets it`);
    if (!context.purge) return;
  }
  entries.describe({ step, ...afterUndo({ ...entry, ...begun }, call, context.purge) });
  await saveRecord(locked, context);
}
