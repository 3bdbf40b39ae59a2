import { abandonOnAbort, withTimeLimit } from '#core';
import { toYaml } from '../manifests/yaml.ts';
import { describeObject } from '../objects/object.ts';
import { maskSecretData } from '../objects/secret-data.ts';
import type { StepContext } from '../sdk/context.ts';
import { timeOf } from './case.ts';
import { collect, type Depth } from './collect.ts';
import type { ClusterEvent, Suspects } from './evidence.ts';
import type { Reader } from './reader.ts';

const FOR_REPORT: Depth = { podsPerOwner: 5, pods: 25, logLines: 1000, everyLog: true };
const SAVE_LIMIT_MS = 15_000;

/** Saves the objects, events and logs of the suspects, if a report was asked for. It never throws. */
export async function saveEvidence(
  { saveEvidence: save, warn }: StepContext,
  reader: Reader,
  suspects: Suspects,
): Promise<void> {
  if (!save) return;
  const gather = async () => {
    // The short logs were read while they could be. The long ones replace them where the pod is still there.
    const [brief, full] = await Promise.all([
      collect(reader, suspects),
      collect(reader, suspects, FOR_REPORT),
    ]);
    return { ...full, logs: { ...brief.logs, ...full.logs } };
  };
  try {
    const evidence = await withTimeLimit(SAVE_LIMIT_MS, (limit) => abandonOnAbort(gather(), limit));
    for (const object of evidence.objects)
      save(`objects/${describeObject(object).replaceAll('/', '_')}.yaml`, toYaml(maskSecretData(object)));
    for (const [key, log] of Object.entries(evidence.logs)) save(`logs/${key.replaceAll('/', '_')}.log`, log);
    save(
      'events.txt',
      evidence.events
        .toSorted((a, b) => timeOf(a) - timeOf(b))
        .map(toLine)
        .join(''),
    );
    save('evidence.json', JSON.stringify(evidence));
  } catch (error) {
    warn(`the evidence could not be saved: ${String(error)}`);
  }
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
