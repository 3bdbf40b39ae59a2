import pLimit from 'p-limit';
import { count, known, listSome, readMemo, type Preview } from '#core';
import {
  collect,
  depthFor,
  describeRef,
  diagnose,
  judgeNow,
  PARALLEL_REQUESTS,
  Reader,
  readerOf,
  toDiagnosis,
  type Connection,
  type Readiness,
} from '#kube';
import { handlerOf, refTo, type Entries, type Entry, type RecordedResource } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { inRecordedStep } from '../session/recorded-step.ts';
import { lastsWithParent } from '../prune/plan-drops.ts';
import type { Health } from './health.ts';

/** A step's entry, and the record that has it. */
export interface Recorded {
  readonly entry: Entry;
  readonly entries: Entries;
  readonly connection: Connection;
}

const MISSING: Readiness = { state: 'failed', message: 'it is missing' };

/** Whether all that the record has of a step is ready. */
export async function byRecord({ entry, entries, connection }: Recorded, preview: Preview): Promise<Health> {
  if (entry.removed) {
    const kept = entries.resourcesOf(entry.step).map(describeRef);
    return {
      state: 'absent',
      message: `it has been removed${kept.length > 0 ? `, but for ${listSome(kept, 3)}` : ''}`,
    };
  }
  if (entry.memo !== undefined && !readMemo(entry.memo, preview.session.secrets).outcome)
    return { state: 'pending', message: 'it has started, and has not finished' };
  const resources = entries.resourcesOf(entry.step).filter((resource) => !lastsWithParent(resource));
  if (resources.length === 0) return { state: 'ready', message: 'it has run' };

  return inRecordedStep(preview, entry, known(connection.cluster), async (context) => {
    const { handlers } = kubernetesOf(preview.session);
    const read = readerOf(
      context.kube,
      resources.filter((one) => !handlerOf(handlers, one)),
    );
    const observed = await pLimit(PARALLEL_REQUESTS).map(resources, async (resource) => {
      const handler = handlerOf(handlers, resource);
      return handler
        ? { resource, isObject: false, verdict: await handler.observe(resource, context) }
        : { resource, isObject: true, live: await read(resource) };
    });
    const verdicts = await judgeNow(
      context,
      observed.flatMap(({ live }) => live ?? []),
    );
    const judged = observed.map(({ live, verdict, ...one }) => ({
      ...one,
      verdict: verdict ?? (live ? verdicts.get(live) : ofAbsent(one.resource)) ?? MISSING,
    }));
    const describe = ({ resource, verdict }: (typeof judged)[number]) =>
      `${describeRef(resource)}: ${verdict.message}`;
    const troubled = judged.filter(
      ({ verdict }) => verdict.state === 'pending' || verdict.state === 'failed',
    );
    if (troubled.length === 0) {
      const unobserved = judged.find(({ verdict }) => verdict.state === 'unknown');
      if (unobserved) return { state: 'unknown', message: describe(unobserved) };
      const { length } = judged.filter(({ isObject }) => isObject);
      return { state: 'ready', message: length > 0 ? `${count(length, 'object')} ready` : 'it is in place' };
    }

    const objects = troubled.filter(({ isObject }) => isObject).map(({ resource }) => refTo(resource));
    const reader = new Reader(context, context.signal);
    const [finding] = diagnose(await collect(reader, { objects }, depthFor(context)), context).findings;
    const hasFailed =
      troubled.some(({ verdict }) => verdict.state === 'failed') || finding?.outlook === 'hopeless';
    return {
      state: hasFailed ? 'failed' : 'pending',
      message: listSome(troubled.map(describe), 3, '; '),
      ...(finding && { diagnosis: toDiagnosis(finding) }),
    };
  });
}

/** Only a Job with a time to live keeps data, once it has succeeded, and it is meant to go. */
function ofAbsent({ kind, data }: RecordedResource): Readiness | undefined {
  return kind === 'Job' && data !== undefined ? { state: 'ready', message: 'expired' } : undefined;
}
