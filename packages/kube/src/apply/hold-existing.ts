import { ignoreStatus, notYet } from '../client/api-error.ts';
import { kindRef } from '../objects/built-in-kinds.ts';
import { describeObject, refOf, type KubeObject } from '../objects/object.ts';
import { isMarked } from '../record/install.ts';
import { addMark, holdingFor, isOwn } from '../record/ownership.ts';
import { recorderOf } from '../record/step-record.ts';
import type { StepContext } from '../sdk/context.ts';
import { ensureNamespace } from './namespace.ts';

/** Makes sure of the step's namespace, and holds it if Slipway made it. */
export async function holdNamespace(context: StepContext): Promise<void> {
  const { kube, namespace: name, record, id } = context;
  const { ledger, install } = await recorderOf(context).open();
  const ref = { ...kindRef('Namespace'), name };
  const live = await ensureNamespace(kube, name, install, () => record.hold([{ ...ref, origin: 'made' }]));
  const known = ledger.find(ref);
  if (live && isOwn(known, live, install)) ledger.hold(id, holdingFor(live, known, install));
  else if (known) ledger.letGo(id, ref);
}

/** Holds an object that the step needs and does not apply, if Slipway made it. */
export async function holdExisting(context: StepContext, live: KubeObject, adopt?: boolean): Promise<void> {
  const { ledger, install } = await recorderOf(context).open();
  const holding = holdingFor(live, ledger.find(refOf(live)), install, adopt);
  if (holding.origin === 'found' || isMarked(install, live)) return ledger.hold(context.id, holding);
  await context.record.hold([holding]);
  const marked = await addMark(context.kube, live, install).catch(ignoreStatus(404, 409));
  if (!marked) throw notYet(`${describeObject(live)} is being changed by someone else`, 'NOT_READY');
}
