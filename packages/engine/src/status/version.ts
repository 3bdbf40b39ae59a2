import { listSome, productOf, type Preview } from '#core';
import { INSTALL_ENTRIES } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { peekAtVersion } from '../session/peek.ts';
import { NOT_INSTALLED, type Health, type StepHealth } from './health.ts';

/** A row for the installed version, where the plan or the install has one. */
export async function healthOfVersion(preview: Preview): Promise<StepHealth[]> {
  const { version, inputsCluster } = kubernetesOf(preview.session).record;
  if (!inputsCluster) return [];
  await version.see((await peekAtVersion(preview))?.entries);
  const { version: installed, begun, predates } = version.stored;
  const { version: own } = productOf(preview.session.plan);
  if ((own ?? installed ?? begun) === undefined) return [];

  const judge = (): Health => {
    if ((installed ?? begun ?? predates) === undefined) return NOT_INSTALLED;
    if (!version.isInstalled && installed !== undefined)
      return {
        ...NOT_INSTALLED,
        message: `${NOT_INSTALLED.message}, and the kept data is that of ${begun?.version ?? installed}`,
      };
    const parts = [
      ...(installed === undefined && !predates ? [] : [`${installed ?? 'no version'} is installed`]),
      ...(begun ? [`${begun.version} was begun and has not succeeded`] : []),
      ...(own === installed || (begun && own === begun.version) ? [] : [`this is ${own ?? 'no version'}`]),
    ];
    const ran =
      begun && begun.steps.length > 0 ? `. Its steps that have run: ${listSome(begun.steps, 10)}` : '';
    return { state: version.decision.moves ? 'pending' : 'ready', message: parts.join(', ') + ran };
  };
  return [{ id: INSTALL_ENTRIES.version, kind: 'version', ...judge() }];
}
