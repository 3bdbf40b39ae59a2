import { productOf, type Preview } from '#core';
import { INSTALL_ENTRIES } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { describeMove } from '../session/plan-version.ts';
import { peekAtVersion } from '../session/peek.ts';
import type { StepDiff } from './step-diff.ts';

/** The change of version that `up` would record, or refuse. */
export async function diffVersion(preview: Preview): Promise<StepDiff[]> {
  const { plan, settings } = preview.session;
  const { version, inputsCluster } = kubernetesOf(preview.session).record;
  if (!inputsCluster) return [];
  await version.see((await peekAtVersion(preview))?.entries);
  const { stored, decision, refusal } = version;
  if (!decision.moves) return [];
  const isNew = (stored.version ?? stored.begun ?? stored.predates) === undefined;
  const note = describeMove(stored, productOf(plan).version);
  const change = { action: isNew ? 'create' : 'update', object: `Version/${settings.instance}`, note };
  return [
    {
      id: INSTALL_ENTRIES.version,
      kind: 'version',
      changes: settings.only ? [] : [change],
      notes: settings.only ? [`It would begin ${note}. Only a whole run finishes that.`] : [],
      ...(refusal && { refusal: { code: refusal.code, message: refusal.message } }),
    },
  ];
}
