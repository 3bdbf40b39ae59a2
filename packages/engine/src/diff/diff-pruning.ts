import { known, type Change, type Preview } from '#core';
import { describeRef, keyOf, type Connection } from '#kube';
import {
  describeReason,
  refusalOf,
  foreseeRemoval,
  foretell,
  formerNamespacesOf,
  handlerOf,
  staysQuietly,
  worthReporting,
  type Entries,
  type Entry,
  type Handler,
  type Reason,
  type RecordedResource,
} from '#inventory';
import { wouldStop } from '../objects/diff-objects.ts';
import { findRecords, inRecordedStep } from '../session/recorded-step.ts';
import { kubernetesOf } from '../session/sites.ts';
import type { FullContext } from '../step/full-context.ts';
import { holdsOf } from '../teardown/holds.ts';
import { stepsOf } from '../teardown/teardown.ts';
import { findLeftBehind } from '../up/left-behind.ts';
import { lastsWithParent } from '../up/prune.ts';
import { deletedBy, wantedBy, type Forecast, type StepDiff } from './forecast.ts';

/** What the end of a run would prune, or report. What is unknown never counts as dropped. */
export async function diffPruning(forecasts: readonly Forecast[], preview: Preview): Promise<StepDiff[]> {
  const diffs: StepDiff[] = [];
  for (const [connection, entries] of await findRecords(preview))
    diffs.push(...(await diffRecord(entries, connection, forecasts, preview)));
  return diffs;
}

async function diffRecord(
  entries: Entries,
  connection: Connection,
  forecasts: readonly Forecast[],
  preview: Preview,
) {
  const { handlers, options } = kubernetesOf(preview.session);
  const byId = new Map(forecasts.map((one) => [one.id, one]));
  const isIdle = (step: string) => {
    const forecast = byId.get(step);
    return (
      !forecast ||
      forecast.outlook === 'skipped' ||
      (forecast.outlook === 'certain' && forecast.connection !== connection)
    );
  };
  const isUncertain = ({ step }: Entry) => byId.get(step)?.outlook === 'uncertain';

  const here = forecasts.filter((one) => one.connection === connection);
  const wanted = new Set([
    ...wantedBy(here).map(keyOf),
    ...entries.all.filter(isUncertain).flatMap(({ step }) => entries.resourcesOf(step).map(keyOf)),
  ]);
  const told = deletedBy(here);
  const isDropped = (one: RecordedResource) =>
    !wanted.has(keyOf(one)) && !(lastsWithParent(one) && wanted.has(keyOf(one.parent)));

  const staying = new Map<RecordedResource, Reason>();
  for (const entry of stepsOf({ entries })) {
    const dropped = entries.resourcesOf(entry.step).filter(isDropped);
    const forecast = byId.get(entry.step);
    if (forecast && !isIdle(entry.step)) {
      const change = {
        dropped: dropped.filter((one) => !told.has(keyOf(one))),
        wanted: wantedBy([forecast]),
        formerNamespaces: formerNamespacesOf(entry, forecast.namespace ?? entry.namespace),
      };
      for (const pair of await findLeftBehind(entry, change, connection, preview)) staying.set(...pair);
    } else if (!options.prune) {
      for (const one of dropped) staying.set(one, { code: 'idle', isInPlan: forecast !== undefined });
    }
  }

  const isDue = (resource: RecordedResource) => isDropped(resource) && !staying.has(resource);
  const leaving = new Set(options.prune ? entries.all.map(({ step }) => step).filter(isIdle) : []);
  const due = { entries, connection, leaving, isDue: (_step: string, one: RecordedResource) => isDue(one) };
  const { holds } = await holdsOf(due, preview.session);
  for (const [step, reason] of holds)
    for (const resource of entries.resourcesOf(step).filter(isDue)) staying.set(resource, reason);

  const diffs: StepDiff[] = [];
  for (const entry of stepsOf({ entries })) {
    const { step: id, kind, undo, removed } = entry;
    const dropped = entries.resourcesOf(id).filter((one) => isDropped(one) && !told.has(keyOf(one)));
    for (const resource of dropped) told.add(keyOf(resource));
    const own = new Set(dropped);
    const kept =
      removed && isIdle(id) ? [] : worthReporting(new Map([...staying].filter(([one]) => own.has(one))));
    const foretold = await inRecordedStep(preview, entry, known(connection.cluster), (context) =>
      foretellAll(dropped.filter(isDue), handlers, isDue, context),
    );
    diffs.push({
      id,
      kind,
      changes: [
        ...kept.map(([one, reason]) => ({
          action: 'keep',
          object: describeRef(one),
          note: describeReason(reason),
        })),
        ...foretold,
      ],
      notes: leaving.has(id) && !holds.has(id) && undo ? ['It would be undone.'] : [],
    });
  }
  return diffs.filter((one) => one.changes.length + one.notes.length > 0);
}

async function foretellAll(
  due: readonly RecordedResource[],
  handlers: readonly Handler[],
  isDue: (resource: RecordedResource) => boolean,
  context: FullContext,
): Promise<Change[]> {
  const changes: Change[] = [];
  const stayingWholes = new Set<string>();
  for (const resource of due) {
    const decision = await handlerOf(handlers, resource)?.decide(resource, context);
    if (!decision) continue;
    const foretold = foretell({ resource, live: undefined, decision }, context);
    // What a handler cannot remove ends the run, where an object is only left in place.
    const stop = decision.verdict === 'keep' &&
      !staysQuietly(decision.reason) && { note: wouldStop(refusalOf(decision.reason)) };
    changes.push(...foretold.map((change) => ({ ...change, ...stop })));
    if (decision.verdict !== 'delete' && decision.verdict !== 'gone') stayingWholes.add(keyOf(resource));
  }
  const staysWithParent = ({ origin, parent }: RecordedResource) =>
    origin !== 'made' && parent && stayingWholes.has(keyOf(parent));
  const objects = due.filter((one) => !handlerOf(handlers, one) && !staysWithParent(one));
  const planned = await foreseeRemoval(objects, context, { isDue, isForecast: true });
  const all = [...changes, ...planned.flatMap((one) => foretell(one, context))];
  // A StatefulSet's claim may be recorded already, and be found again beside it.
  return [...new Map(all.map((change) => [change.object, change])).values()];
}
