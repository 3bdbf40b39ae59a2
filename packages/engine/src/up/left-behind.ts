import { known, type Preview } from '#core';
import type { Connection } from '#kube';
import {
  handlerOf,
  planPruning,
  type Entry,
  type Reason,
  type RecordedResource,
  type StepChange,
} from '#inventory';
import { inRecordedStep } from '../session/recorded-step.ts';
import { kubernetesOf } from '../session/sites.ts';

/** What a step has dropped that stays until `--prune`. `up` and `diff` both ask here. */
export async function findLeftBehind(
  entry: Entry,
  change: Omit<StepChange, 'emptyFiles'>,
  { cluster }: Connection,
  preview: Preview,
): Promise<Map<RecordedResource, Reason>> {
  const { options, recorders, handlers } = kubernetesOf(preview.session);
  if (options.prune || change.dropped.length === 0) return new Map();
  // A release whose install never began, as under a misspelt name, is nothing to keep.
  const dropped: RecordedResource[] = [];
  for (const resource of change.dropped) {
    const handler = handlerOf(handlers, resource);
    const isMissing =
      handler?.hasParts &&
      !(await inRecordedStep(preview, entry, known(cluster), (context) =>
        handler.observe(resource, context),
      ));
    if (!isMissing) dropped.push(resource);
  }
  return planPruning({ ...change, dropped, emptyFiles: recorders.findingsOf(entry.step).emptyFiles });
}
