import {
  ancestry,
  groupBy,
  known,
  readMemo,
  stepsBehind,
  unknownUntil,
  writeMemo,
  type Preview,
  type Evaluated,
  type Node,
  type Run,
  type StepSpec,
} from '#core';
import { isBuiltInGroup, isClaim, isVolume } from '#kube';
import { isObject, type Entries, type RecordedResource } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { withSources } from '../session/observations.ts';
import { hasSeen, type Sight } from './own-work.ts';
import type { Skip } from './plan-drops.ts';

type Results = ReadonlyMap<StepSpec, Evaluated>;

/** A result that is longer is not worth its place in the record. */
const LONGEST_ANSWERS = 8192;

/**
 * What becomes of each skipped step that is installed. It is removed, unless its `when` may be false only because
 * it is installed, as in "install it if it is missing". To remove that one would make the next run install it again.
 * `results` are those that `preview` was given.
 */
export async function judgeSkipped(
  skipped: readonly Node[],
  records: readonly Entries[],
  preview: Preview,
  results: Results = new Map(),
): Promise<Map<string, Skip>> {
  const installed = skipped.filter(({ step }) => records.some((entries) => entries.get(step.id)));
  if (installed.length === 0) return new Map();
  const { observations, options } = kubernetesOf(preview.session);
  const byStep = new Map(preview.nodes.map((node) => [node.step, node]));

  // The steps of a group stand or fall together, although their condition has seen only one of them.
  const pairs = installed.flatMap((node) =>
    [...withSources(stepsBehind(node.conditions), byStep)].map((source) => ({ source, id: node.step.id })),
  );
  const sights = new Map<StepSpec, Sight>();
  for (const [source, gated] of groupBy(pairs, (pair) => pair.source)) {
    const seen = observations.of(source.id);
    const work = {
      resources: gated.flatMap(({ id }) => records.flatMap((entries) => entries.resourcesOf(id))),
      hasUndo: gated.some(({ id }) => records.some((entries) => entries.get(id)?.undo)),
    };
    if (seen) sights.set(source, hasSeen(seen, work));
  }

  const judge = async (node: Node): Promise<Skip> => {
    const swayed = stepsBehind(node.conditions).flatMap((step) => {
      const behind = [...withSources([step], byStep)];
      const by = behind.filter((one) => (sights.get(one) ?? 'no') !== 'no');
      return by.length > 0 ? [{ step, by }] : [];
    });
    const witnesses = swayed.flatMap(({ by }) => by);
    const certain = witnesses.find((one) => sights.get(one) === 'yes');
    const witness = certain ?? witnesses[0];
    if (!witness || (!certain && options.prune)) return 'off';
    const earlier = swayed.map(({ step }) => step);
    if (await isFalseAnyway(node, earlier, records, preview, results)) return 'off';
    return { code: 'own-work', step: witness.id, isCertain: certain !== undefined };
  };
  return new Map(
    await Promise.all(installed.map(async (node) => [node.step.id, await judge(node)] as const)),
  );
}

/** Whether a `when` would also be false if these steps answered as they did when it last held. */
async function isFalseAnyway(
  { step: { id }, conditions }: Node,
  swayed: readonly StepSpec[],
  records: readonly Entries[],
  preview: Preview,
  given: Results,
): Promise<boolean> {
  const text = records.map((entries) => entries.get(id)?.answers).find((one) => one !== undefined);
  const answers = text === undefined ? {} : readMemo<Record<string, unknown>>(text, preview.session.secrets);
  const results = new Map(given);
  for (const step of swayed)
    results.set(step, Object.hasOwn(answers, step.id) ? known(answers[step.id]) : unknownUntil([step]));
  const { evaluator } = preview.with({ results, isSilent: true });
  for (const condition of conditions) {
    const evaluated = await evaluator.evaluate(condition).catch(() => undefined);
    if (evaluated && !evaluated.unknown && !evaluated.value) return true;
  }
  return false;
}

/** Notes what made each `when` hold, for the run in which it no longer does. */
export function recordAnswers({ nodes, results, session }: Run): void {
  const { record } = kubernetesOf(session);
  for (const { step, conditions } of nodes) {
    const entries = conditions.length > 0 ? record.ranIn.get(step.id)?.entries : undefined;
    const entry = entries?.get(step.id);
    // An answer may differ each time, and an unchanged run writes nothing.
    if (!entry || (entry.answers !== undefined && !record.history.hasChanges)) continue;
    const given = stepsBehind(conditions).flatMap((source) => {
      const result = results.get(source);
      const isPlain = result && !result.sensitive && !session.secrets.occurIn(result.value);
      return isPlain ? [[source.id, result.value] as const] : [];
    });
    const text = given.length > 0 ? writeMemo(Object.fromEntries(given), session.secrets) : undefined;
    entries?.describe({ step: step.id, answers: text && text.length <= LONGEST_ANSWERS ? text : undefined });
  }
}

/**
 * A skipped step with `once` stays done, since nothing has undone it. It is forgotten only where a step that it came
 * after is gone too, and no data is left that could hold what it did.
 */
export function forgetResults(skips: ReadonlyMap<string, Skip>, entries: Entries, { nodes }: Run): void {
  const isOff = (id: string) => skips.get(id) === 'off';
  const isGone = (id: string) => isOff(id) && (!entries.get(id) || entries.get(id)?.removed === true);
  for (const node of nodes.filter(({ step }) => isOff(step.id))) {
    const { id } = node.step;
    const entry = entries.get(id);
    if (!entry || entry.undo || entries.resourcesOf(id).length > 0) continue;
    const earlier = [...ancestry(node.needs)].flatMap(({ step }) => entries.resourcesOf(step.id));
    if (entry.after.some(isGone) && !earlier.some(mayHoldState))
      entries.describe({ step: id, memo: undefined });
  }
}

function mayHoldState(resource: RecordedResource): boolean {
  return (
    isClaim(resource) || isVolume(resource) || (isObject(resource) && !isBuiltInGroup(resource.apiVersion))
  );
}
