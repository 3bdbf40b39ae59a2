import { forAuthor, type Tool } from '#core';
import { groupKind, type KindRef, type Readiness, type Right } from '#kube';
import type { RecordedResource } from '../ownership/resource.ts';
import type { RecordContext } from '../record/step-record.ts';
import type { Decision } from './plan-removal.ts';

/** Looks after resources that are no objects, such as Helm releases, by the record alone: their step may be gone. */
export interface Handler extends KindRef {
  readonly tools: readonly Tool[];
  /** How it is now. Resolves to nothing where it is missing. */
  observe(resource: RecordedResource, context: RecordContext): Promise<Readiness | undefined>;
  /** The options of its step as the cluster has them, newest first. Secret inputs are read back from them. */
  storedOptions?(resource: RecordedResource, context: RecordContext): Promise<object[]>;
  decide(resource: RecordedResource, context: RecordContext): Promise<Decision>;
  /** Resources with one key are removed by one call, as the fields of one object must be. */
  batchOf?(resource: RecordedResource): string;
  /** Carries out a `delete` or a `disown`, and resolves to what came of it. Parts that are left are removed afterwards. */
  remove(
    batch: readonly [RecordedResource, ...RecordedResource[]],
    decision: Decision,
    context: RecordContext,
    removeParts: (whole: RecordedResource) => Promise<void>,
  ): Promise<Decision>;
  /** What observing and removing it asks of the cluster. */
  rights?(resource: RecordedResource): readonly Right[];
  /** Objects name it as their `parent`. It stays in the record while any of those does. */
  readonly hasParts?: boolean;
}

export function handlerOf(handlers: readonly Handler[], resource: RecordedResource): Handler | undefined {
  const kind = groupKind(resource);
  return handlers.find((one) => groupKind(one) === kind) ?? (resource.handled && missingHandler(resource));
}

/** Without its handler a resource would look like an object that is gone, and be forgotten in silence. */
function missingHandler({ apiVersion, kind }: KindRef): Handler {
  const text = `the plan has no handler for ${groupKind({ apiVersion, kind })}. ${forAuthor('List it in the "handlers" of its step, or of the plan')}`;
  return {
    apiVersion,
    kind,
    tools: [],
    observe: async () => ({ state: 'unknown', message: text }),
    decide: async (_resource, { purge }) =>
      purge
        ? { verdict: 'leave', reason: { code: 'other', text } }
        : {
            verdict: 'keep',
            reason: { code: 'other', text: `${text}, or pass --purge to forget it`, error: 'INVALID_PLAN' },
          },
    remove: async (_batch, decision) => decision,
  };
}
