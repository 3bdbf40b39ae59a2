import {
  hideTexts,
  hmacOf,
  isPlainObject,
  keyDigest,
  readMemo,
  Secrets,
  writeStepMemo,
  type Memo,
} from '#core';
import { groupKind, type ObjectRef } from '#kube';
import type { RecordedResource } from '../ownership/resource.ts';
import { withKeyedDigests, type StoredEntry } from './entry.ts';

/** Format 1 had plain digests, and more secrets than it needed. This needs none of them to be given again. */
export function fromFormat1(entry: StoredEntry, salt: string): StoredEntry {
  const { step, fields, memo, undo, holdings } = entry;
  const isStep = !step.startsWith('(');
  return {
    ...entry,
    salt,
    ...(fields !== undefined && { fields: keyFields(fields, salt) }),
    ...(memo !== undefined && isStep && { memo: migrateMemo(memo, undo === true, salt) }),
    holdings: holdings.map((one) => withKeyedDigests({ ...one, ...migrateData(one, salt) }, salt)),
  };
}

function keyFields(fields: string, salt: string): string {
  const hex = Buffer.from(fields, 'base64').toString('hex');
  const keyed = hex.replaceAll(/.{8}/g, (print) => hmacOf(print, salt));
  return Buffer.from(keyed, 'hex').toString('base64');
}

function migrateMemo(text: string, canBeUndone: boolean, salt: string): string {
  const secrets = new Secrets();
  const memo = readMemo<Required<Pick<Memo, 'options'>> & Memo>(text, secrets);
  return writeStepMemo({ ...memo, digest: keyDigest(memo.digest, salt) }, canBeUndone, secrets);
}

/** The built-in kinds of `data`, as format 1 had them. A handler of the user's own has no digest of ours. */
function migrateData(resource: RecordedResource, salt: string): Pick<RecordedResource, 'data'> | undefined {
  const { data } = resource;
  if (groupKind(resource) === 'Job.batch' && typeof data === 'string')
    return { data: data.replace(/(?<=^ran )\w+$/, (digest) => keyDigest(digest, salt)) };
  if (!isPlainObject(data)) return undefined;
  if (resource.apiVersion === 'patch.slipway/v1') return { data: migrateField(data, resource, salt) };
  if (resource.apiVersion !== 'helm.slipway/v1') return undefined;
  const keyed = (notes: Record<string, unknown>) =>
    typeof notes.digest === 'string' ? { ...notes, digest: keyDigest(notes.digest, salt) } : notes;
  const { transformed } = data;
  return { data: { ...keyed(data), ...(isPlainObject(transformed) && { transformed: keyed(transformed) }) } };
}

function migrateField(field: Record<string, unknown>, { secretLines = [] }: RecordedResource, salt: string) {
  const { object, path, byproducts } = field as {
    object: ObjectRef;
    path: string[];
    byproducts?: { after: unknown }[];
  };
  const secrets = new Secrets();
  secrets.expect(secretLines);
  secrets.recognise(field);
  const isSecretData = groupKind(object) === 'Secret' && path[0] === 'data';
  const hide = (after: unknown) => hideTexts(after, (text) => isSecretData || secrets.occurIn(text), salt);
  return {
    ...field,
    after: hide(field.after),
    ...(byproducts && { byproducts: byproducts.map((one) => ({ ...one, after: hide(one.after) })) }),
  };
}
