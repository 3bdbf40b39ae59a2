import { groupOf, isCrd } from '../objects/object.ts';
import type { Concern, Scene } from './concern.ts';
import { allowedToWrite, anyJob, around, describe, isCustom } from './menders.ts';
import type { Entry } from './planned.ts';

const CRDS = { group: 'apiextensions.k8s.io', resource: 'customresourcedefinitions' };

/** A custom resource whose CRD is installed, but with other versions, would be waited for in vain. */
export function checkVersions(entries: readonly Entry[], scene: Scene): Concern[] {
  return entries.flatMap((entry) => {
    const { unserved } = entry.change;
    if (!unserved) return [];
    const { apiVersion, kind, servedIn } = unserved;
    const changes = around(entry, scene).filter(({ isToChange }) => isToChange);
    const defines = ({ object }: Entry) =>
      (isCrd(object) || object.kind === 'APIService') &&
      object.metadata.name.endsWith(`.${groupOf(apiVersion)}`);
    if (changes.some(defines)) return [];
    const says = `has the version ${apiVersion}, which the CRD of ${kind} does not serve. It serves only ${servedIn.join(' and ')}`;
    const doubts = [
      anyJob(new Set()),
      describe(changes.find(({ object, change }) => isCustom(object) && !change.unserved)),
      allowedToWrite(CRDS, 'plan'),
    ];
    return { entry, cause: 'unserved-version' as const, says, key: `${apiVersion} ${kind}`, doubts };
  });
}
