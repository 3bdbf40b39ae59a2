import { abandonOnAbort, withTimeLimit } from '#core';
import { toYaml } from '../manifests/yaml.ts';
import { describeObject, type KubeObject } from '../objects/object.ts';
import { maskSecretData } from '../objects/secret-data.ts';
import { timeOf } from './case/case.ts';
import type { ClusterEvent, Evidence, Suspects } from './case/evidence.ts';
import { collect, type Depth } from './collect.ts';
import type { Reader } from './reader.ts';
import type { Waiter } from './waiter.ts';

const FOR_REPORT: Depth = { podsPerOwner: 5, pods: 25, logLines: 1000, everyLog: true };
const SAVE_LIMIT_MS = 15_000;

/** Saves the objects, events and logs of the suspects, if a report was asked for. It never throws. */
export async function saveEvidence(
  { saveEvidence: save, warn, masking }: Waiter,
  reader: Reader,
  suspects: Suspects,
  judged: Evidence | undefined,
): Promise<void> {
  if (!save) return;
  try {
    const gather = (limit: AbortSignal) => abandonOnAbort(collect(reader, suspects, FOR_REPORT), limit);
    const full = await withTimeLimit(SAVE_LIMIT_MS, gather).catch(() => judged);
    // What the diagnosis saw may be gone by now. Where it is not, the fuller reading replaces it.
    const both = [judged, full].filter((one) => one !== undefined);
    const evidence = {
      objects: latestOf(both.flatMap(({ objects }) => objects)),
      events: latestOf(both.flatMap(({ events }) => events)),
      logs: { ...judged?.logs, ...full?.logs },
    };
    // YAML and JSON escape a text in ways of their own, so it is scrubbed before that.
    for (const object of evidence.objects)
      save(
        `objects/${describeObject(object).replaceAll('/', '_')}.yaml`,
        toYaml(masking.scrubData(maskSecretData(object))),
      );
    for (const [key, log] of Object.entries(evidence.logs)) save(`logs/${key.replaceAll('/', '_')}.log`, log);
    save('events.txt', eventsAsText(evidence.events));
    if (judged) save('evidence.json', JSON.stringify(masking.scrubData(judged)));
  } catch (error) {
    warn(`the evidence could not be saved: ${String(error)}`);
  }
}

/** A line for each, oldest first. */
export function eventsAsText(events: readonly object[]): string {
  return (events as ClusterEvent[])
    .toSorted((a, b) => timeOf(a) - timeOf(b))
    .map(toLine)
    .join('');
}

function latestOf<T extends Pick<KubeObject, 'metadata'>>(objects: readonly T[]): T[] {
  return [...new Map(objects.map((object) => [object.metadata.uid, object])).values()];
}

function toLine(event: ClusterEvent): string {
  const {
    type,
    reason,
    message,
    count = 1,
    involvedObject: { kind, name },
  } = event;
  return `${new Date(timeOf(event) || 0).toISOString()} ${type} ${reason} ${kind}/${name}${count > 1 ? ` (${count} times)` : ''}: ${message}\n`;
}
