import { isDeepStrictEqual } from 'node:util';
import { defaultOf, type Schema } from '../../apply/crd-schema.ts';
import { isBuiltInGroup } from '../../objects/built-in-kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import type { CrdVersion } from './answer.ts';

// The API server fills in a CRD's default for the status, and that looks like a controller's answer.

/** Whether it takes the CRD to tell who has written the status. For most resources it does not. */
export function mayHaveDefaultStatus(object: KubeObject): boolean {
  return (
    !isBuiltInGroup(object.apiVersion) &&
    Object.keys(object.status ?? {}).length > 0 &&
    !writersOf(object).some(({ subresource }) => subresource === 'status')
  );
}

/** `version` is `null` where the CRD may not be read, and nothing where the kind has none. */
export function hasDefaultStatus(object: KubeObject, version: CrdVersion | null | undefined): boolean {
  if (!mayHaveDefaultStatus(object)) return false;
  const isUnowned = Boolean(object.metadata.managedFields?.length) && writersOf(object).length === 0;
  if (version === null) return isUnowned;
  const schema = version?.schema?.openAPIV3Schema?.properties?.status as Schema | undefined;
  if (isUnowned && schema?.default !== undefined) return true;
  // Without a status subresource, whoever creates the object owns its defaults too.
  return isDeepStrictEqual(object.status, defaultOf({ default: {}, ...schema }));
}

export function withoutStatus({ status: _status, ...object }: KubeObject): KubeObject {
  return object;
}

function writersOf({ metadata: { managedFields = [] } }: KubeObject) {
  return managedFields.filter(({ fieldsV1 = {} }) => 'f:status' in fieldsV1);
}
