import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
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
    const made = await kube.create({ ...object, metadata });
    uids.set(uid, made.metadata.uid);
    // Creating it has made the test the manager of its fields.
    await kube.patch(refOf(made), { metadata: { managedFields: metadata.managedFields } });
  }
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
