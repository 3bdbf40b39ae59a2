import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { vi } from 'vitest';
import { refOf } from '#kube';

/** The server gives each object a new UID, so the record's own are replaced by those, and nothing else of it. */
export async function restore(kube, file) {
  const objects = JSON.parse(readFileSync(file, 'utf8'));
  const uids = new Map();
  const isRecord = ({ type }) => type === 'slipway/record';
  for (const {
    metadata: { uid, resourceVersion: _version, ...metadata },
    ...object
  } of objects.toSorted((a, b) => isRecord(a) - isRecord(b))) {
    if (isRecord(object)) {
      const text = gunzipSync(Buffer.from(object.data.entry, 'base64')).toString();
      object.data.entry = gzipSync(text.replaceAll(/[\da-f-]{36}/g, (old) => uids.get(old) ?? old)).toString(
        'base64',
      );
    }
    const made = await kube.create(withoutJobUid({ ...object, metadata }));
    uids.set(uid, made.metadata.uid);
    // Creating it has made the test the manager of its fields.
    await kube.patch(refOf(made), { metadata: { managedFields: metadata.managedFields } });
    if (made.kind === 'CustomResourceDefinition') await until(() => isEstablished(kube, refOf(made)));
  }
}

/** Resolves once the controllers have done with what was restored, and write to it no more. */
export function settled(kube) {
  const every = async (kind, isDone) => (await kube.list(kind, { allNamespaces: true })).every(isDone);
  return until(
    async () =>
      (await every('deploy', ({ spec, status }) => status.availableReplicas === spec.replicas)) &&
      (await every('jobs', ({ status }) => status.completionTime)),
  );
}

const until = (holds) => vi.waitUntil(holds, { timeout: 60_000, interval: 100 });

async function isEstablished(kube, crd) {
  const { conditions } = (await kube.get(crd)).status;
  return conditions?.some(({ type, status }) => type === 'Established' && status === 'True');
}

/** The server writes a Job's UID into its labels and its selector, and refuses any other there. */
function withoutJobUid(object) {
  if (object.kind !== 'Job') return object;
  return JSON.parse(JSON.stringify(object), (key, value) =>
    key === 'selector' || key.endsWith('controller-uid') ? undefined : value,
  );
}

/** The text of each entry of an install's record, by its step. */
export async function entriesOf(kube, name) {
  const secrets = await kube.list('secrets', { namespace: 'slipway', selector: { 'slipway/record': name } });
  return Object.fromEntries(
    secrets.map(({ metadata, data }) => [
      metadata.annotations['slipway/step'],
      gunzipSync(Buffer.from(data.entry, 'base64')).toString(),
    ]),
  );
}
