import { SlipwayError, withPrefix } from '#core';
import { describeRef, keyOf } from '../objects/object.ts';
import type { Holding } from '../record/entry.ts';
import { saveRecord } from '../record/save.ts';
import { recorderOf } from '../record/step-record.ts';
import type { StepContext } from '../sdk/context.ts';
import { isContainer } from './fate.ts';
import { keeperOf, type Keeper } from './keeper.ts';
import { removeObjects, reportFate } from './remove-objects.ts';

export type IsDue = (step: string, holding: Holding) => boolean;

/** Removes what is due of one step's holdings. Namespaces and CRDs wait for `takeDownContainers`. */
export async function takeDown(
  context: StepContext,
  keepers: readonly Keeper[],
  isDue: IsDue,
): Promise<void> {
  const { id: step } = context;
  const { ledger } = await recorderOf(context).open();
  const findDue = () => ledger.holdingsOf(step).filter((holding) => isDue(step, holding));

  for (const holding of findDue().toReversed()) {
    const keeper = keeperOf(keepers, holding);
    if (!keeper) continue;
    const parts = () => ledger.holdingsOf(step).filter((part) => isPartOf(part, holding));
    const [heir] = ledger.holdersOf(holding).filter((other) => other !== step);
    if (heir !== undefined) {
      for (const part of parts()) ledger.hold(heir, part, { renew: false });
      for (const one of [...parts(), holding]) ledger.letGo(step, one);
      continue;
    }
    try {
      const foreseen = await keeper.fate(holding, context);
      const isActedOn = foreseen.verdict === 'delete' || foreseen.verdict === 'disown';
      if (foreseen.verdict === 'keep') throw new SlipwayError('NEEDS_PURGE', `${foreseen.reason}.`);
      const fate = isActedOn ? await keeper.remove(holding, foreseen, context) : foreseen;
      reportFate(context, holding, fate);
      const isLeft = fate.verdict === 'leave' || fate.verdict === 'disown';
      if (isLeft || (fate.verdict !== 'keep' && !keeper.hasParts))
        for (const one of [...parts(), holding]) ledger.letGo(step, one);
    } catch (error) {
      context.signal.throwIfAborted();
      throw withPrefix(describeRef(holding), error);
    }
  }

  const objects = () => findDue().filter((holding) => !keeperOf(keepers, holding) && !isContainer(holding));
  await removeObjects(context, () => objects().map((holding) => ({ step, holding })));
}

/** Namespaces and CRDs go last of all, when whatever any step had in them is gone. */
export async function takeDownContainers(
  context: StepContext,
  keepers: readonly Keeper[],
  isDue: IsDue,
): Promise<void> {
  const book = await recorderOf(context).open();
  const { ledger, install } = book;
  const findDue = (wanted: (holding: Holding) => boolean) =>
    ledger.headings.flatMap(({ step }) =>
      ledger
        .holdingsOf(step)
        .flatMap((holding) => (wanted(holding) && isDue(step, holding) ? [{ step, holding }] : [])),
    );
  const isStateNamespace = ({ kind, name }: Holding) =>
    kind === 'Namespace' && name === install.stateNamespace;
  await removeObjects(context, () =>
    findDue((holding) => isContainer(holding) && !isStateNamespace(holding)),
  );

  // The record's own namespace is known by its mark. A release stays in the record while a part of it is kept.
  for (const { step, holding } of findDue(
    (one) => isStateNamespace(one) || keeperOf(keepers, one)?.hasParts === true,
  )) {
    if (!ledger.holdingsOf(step).some((part) => isPartOf(part, holding))) ledger.letGo(step, holding);
  }
  await saveRecord(book, context);
}

function isPartOf({ parent, origin }: Holding, whole: Holding): boolean {
  return origin !== 'made' && parent !== undefined && keyOf(parent) === keyOf(whole);
}
