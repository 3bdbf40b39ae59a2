import { isPlainObject } from '#core';
import type { BuiltIn } from '../../objects/built-in-types.ts';
import type { KubeObject } from '../../objects/object.ts';
import { findCondition } from '../status/conditions.ts';

// Whether a controller has answered a custom resource's latest spec, where its status does not say.

export type CrdVersion = BuiltIn<'CustomResourceDefinition'>['spec']['versions'][number];

/** A new operator may wait 15 s for its predecessor's lease, and then has to start. */
export const ANSWER_PATIENCE_MS = 20_000;

const SIGNAL_FIELD = /^(conditions|phase|state|status|health|ready)$/;
const FIELD_COLUMN = /^\.status\.(phase|state|status|health|ready)$/;
const CONDITION_COLUMN =
  /^\.status\.conditions\[\?\(@\.type ?== ?["'](Ready|Available|Healthy|Synced|Reconciled|Accepted|Programmed)["']\)\]/;

/**
 * What a CRD says of the sign of readiness that a resource still lacks.
 * - `never`: the kind has no status.
 * - `unlikely`: its status has other fields.
 * - `possible`: there is no telling.
 * - `likely`: its status has a field for one.
 * - `promised`: `kubectl get` has a column for one, and that is still empty.
 */
export type Expectation = 'never' | 'unlikely' | 'possible' | 'likely' | 'promised';

export function expectationOf(object: KubeObject, version: CrdVersion | null | undefined): Expectation {
  if (!version) return 'possible';
  const schema = version.schema?.openAPIV3Schema?.properties?.status;
  if (!schema && !version.subresources?.status) return 'never';
  const columns = (version.additionalPrinterColumns ?? []).flatMap(({ jsonPath }) => {
    const [field, type] = [FIELD_COLUMN.exec(jsonPath)?.[1], CONDITION_COLUMN.exec(jsonPath)?.[1]];
    if (field) return [(object.status?.[field] ?? '') !== ''];
    return type ? [findCondition(object, type) !== undefined] : [];
  });
  // A column that is filled has had its answer, in words that Slipway does not know.
  if (columns.length > 0) return columns.includes(true) ? 'unlikely' : 'promised';
  const fields = Object.keys(schema?.properties ?? {});
  if (fields.length === 0) return 'possible';
  return fields.some((field) => SIGNAL_FIELD.test(field)) ? 'likely' : 'unlikely';
}

/** When the spec and the status were last written, by the server's clock and rounded down to the second. */
export interface Writes {
  readonly spec: number;
  readonly status: number;
}

/** Nothing, where the status names the present generation, or where nobody has written one. */
export function writesOf({ metadata, status }: KubeObject): Writes | undefined {
  if (namesGeneration(status, metadata.generation ?? 0)) return undefined;
  const entries = (metadata.managedFields ?? []).filter(({ time }) => time);
  const reports = entries.filter(({ fieldsV1 = {} }) => 'f:status' in fieldsV1);
  // An operator that fills in defaults has seen the spec.
  const requests = entries.filter(
    (entry) =>
      hasContent(entry.fieldsV1) &&
      (entry.operation === 'Apply' || !reports.some(({ manager }) => manager === entry.manager)),
  );
  if (reports.length === 0 || requests.length === 0) return undefined;
  const latest = (some: typeof entries) => Math.max(...some.map(({ time = '' }) => Date.parse(time)));
  return { spec: latest(requests), status: latest(reports) };
}

/** When the spec was changed, if the status is from before. `orSameSecond` doubts one that may be. */
export function unansweredSince(object: KubeObject, { orSameSecond = false } = {}): number | undefined {
  const writes = (object.metadata.generation ?? 1) > 1 ? writesOf(object) : undefined;
  const isOld = writes && (writes.status < writes.spec || (orSameSecond && writes.status === writes.spec));
  return isOld ? writes.spec : undefined;
}

function hasContent(fields: object = {}): boolean {
  return Object.keys(fields).some((field) => field !== 'f:metadata' && field !== 'f:status');
}

/** At any depth, since a route has one for each of its parents. A hash in that field cannot be compared. */
function namesGeneration(value: unknown, generation: number): boolean {
  if (!Array.isArray(value) && !isPlainObject(value)) return false;
  return Object.entries(value).some(([field, part]) =>
    field === 'observedGeneration' ? Number(part) === generation : namesGeneration(part, generation),
  );
}
