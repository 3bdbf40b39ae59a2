import { describeRef, ignoreStatus, mergeValues, type KubeObject } from '#kube';
import type { FullContext } from '../step/full-context.ts';
import { describeOutdated, type Outdated } from './outdated.ts';

const ANNOTATION = 'slipway/restarted-at';
/** Under a name of its own, the annotation outlasts every apply, by Slipway or by Helm. */
const MANAGER = 'slipway-restart';

/** A pod has its template's annotation, so one with another value is being replaced already. */
export function needsRestart(live: KubeObject, { pods }: Outdated): boolean {
  const template = live.spec?.template as Partial<KubeObject> | undefined;
  const marked = template?.metadata?.annotations?.[ANNOTATION];
  return template !== undefined && pods.some(({ metadata }) => metadata.annotations?.[ANNOTATION] === marked);
}

export function asRestarted(workload: KubeObject, time: string): KubeObject {
  return mergeValues([workload, restartAt(time)]) as KubeObject;
}

/** Starts a rollout, as `kubectl rollout restart` does. Resolves to nothing if the workload is gone. */
export async function restart(outdated: Outdated, context: FullContext): Promise<KubeObject | undefined> {
  const { workload } = outdated;
  context.log(`restarting ${describeRef(workload)}: ${describeOutdated(outdated)}`);
  context.record.changed('restart', describeRef(workload));
  const patch = restartAt(new Date().toISOString());
  return context.untilAccepted(() =>
    context.kube.patch(workload, patch, { manager: MANAGER }).catch(ignoreStatus(404)),
  );
}

function restartAt(time: string) {
  return { spec: { template: { metadata: { annotations: { [ANNOTATION]: time } } } } };
}
