import pLimit from 'p-limit';
import { known, type Change, type Preview } from '#core';
import { contentOf } from '../objects/content.ts';
import type { Connection } from '../client/connection.ts';
import { PARALLEL_REQUESTS } from '../client/read-live.ts';
import { describeRef, keyOf, refOf, type KubeObject } from '../objects/object.ts';
import type { Holding } from '../record/entry.ts';
import type { Heading, Ledger } from '../record/ledger.ts';
import { judgeFate } from '../removal/delete-own.ts';
import { keeperOf } from '../removal/keeper.ts';
import type { StepContext } from '../sdk/context.ts';
import type { Forecast, StepDiff } from './diff.ts';
import { lastsWithParent, whyIdle } from './prune.ts';
import { inRecordedStep, recordsOf } from './recorded-step.ts';
import { kubernetesOf } from './sites.ts';
import { stepsOf } from './teardown.ts';

/** What the end of a run would prune, or report. What is unknown never counts as dropped. */
export async function diffPruning(forecasts: readonly Forecast[], preview: Preview): Promise<StepDiff[]> {
  const diffs: StepDiff[] = [];
  for (const [connection, ledger] of await recordsOf(preview))
    diffs.push(...(await diffLedger(ledger, connection, forecasts, preview)));
  return diffs;
}

async function diffLedger(
  ledger: Ledger,
  connection: Connection,
  forecasts: readonly Forecast[],
  preview: Preview,
) {
  const { keepers, options } = kubernetesOf(preview.session);
  const byId = new Map(forecasts.map((one) => [one.id, one]));
  const isIdle = (step: string) => {
    const forecast = byId.get(step);
    return (
      !forecast ||
      forecast.outlook === 'skipped' ||
      (forecast.outlook === 'certain' && forecast.connection !== connection)
    );
  };
  const isUncertain = ({ step }: Heading) => byId.get(step)?.outlook === 'uncertain';

  const changes = forecasts.filter((one) => one.connection === connection).flatMap((one) => one.changes);
  const spokenFor = new Set([
    ...changes.flatMap(({ after, before }) => keyIn(after ?? before) ?? []),
    ...ledger.headings.filter(isUncertain).flatMap(({ step }) => ledger.holdingsOf(step).map(keyOf)),
  ]);
  const isDropped = (one: Holding) =>
    !spokenFor.has(keyOf(one)) && !(lastsWithParent(one) && spokenFor.has(keyOf(one.parent)));
  const going = new Set(
    stepsOf({ ledger }).flatMap(({ step }) =>
      isIdle(step) && !options.prune ? [] : ledger.holdingsOf(step).filter(isDropped).map(keyOf),
    ),
  );

  const foretell = async (holding: Holding, context: StepContext): Promise<Change[]> => {
    const keeper = keeperOf(keepers, holding);
    const { fate, live } = keeper
      ? { fate: await keeper.fate(holding, context), live: undefined }
      : await judgeFate(holding, context, (object) => going.has(keyOf(refOf(object))));
    const object = describeRef(holding);
    if (fate.verdict === 'delete')
      return [{ action: 'delete', object, ...(live && { before: contentOf(live) }) }];
    return fate.verdict === 'gone' ? [] : [{ action: 'keep', object, note: fate.reason }];
  };

  const diffs: StepDiff[] = [];
  for (const heading of stepsOf({ ledger })) {
    const { step: id, kind, undo, removed } = heading;
    const dropped = ledger.holdingsOf(id).filter(isDropped);
    for (const holding of dropped) spokenFor.add(keyOf(holding));
    if (isIdle(id) && !options.prune) {
      const note = whyIdle(byId.has(id));
      const kept = removed ? [] : dropped.filter(({ origin }) => origin === 'made');
      diffs.push({
        id,
        kind,
        notes: [],
        changes: kept.map((one) => ({ action: 'keep', object: describeRef(one), note })),
      });
      continue;
    }
    const foretold = await inRecordedStep(preview, heading, known(connection.cluster), (context) =>
      pLimit(PARALLEL_REQUESTS).map(dropped, (holding) => foretell(holding, context)),
    );
    diffs.push({
      id,
      kind,
      changes: foretold.flat(),
      notes: isIdle(id) && undo ? ['It would be undone.'] : [],
    });
  }
  return diffs.filter((one) => one.changes.length + one.notes.length > 0);
}

/** A step of the user's may describe things that are no objects. */
function keyIn(content: object | undefined): string | undefined {
  const object = content as Partial<KubeObject> | undefined;
  return object?.apiVersion && object.kind && object.metadata
    ? keyOf(refOf(object as KubeObject))
    : undefined;
}
