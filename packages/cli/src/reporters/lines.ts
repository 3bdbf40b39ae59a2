import { formatDuration, groupBy, listSome } from '#core';
import type { ClusterEvent, PlanEvent, ResultEvent, StepStatus } from '#sdk';
import { oneLine, printable, printableJson } from './printable.ts';

export type Action = PlanEvent['action'];

export function describeCluster({ name, server, hint }: ClusterEvent, action?: Action): string[] {
  return [`Cluster ${name} at ${server}`, ...(hint && action !== 'down' ? [hint] : [])].map(oneLine);
}

/** A step that has been removed, or has run for an action, is done, and hardly ready. */
export function wordFor(status: StepStatus, action: Action): string {
  return status === 'ready' && action !== 'up' ? 'done' : status;
}

/** A line for each reason that things were kept for. */
export function describeKept({ kept }: ResultEvent): string[] {
  return [...groupBy(kept, ({ reason }) => reason)].map(([reason, some]) => {
    const objects = some.map(({ object }) => object);
    return oneLine(`Kept ${some.length > 1 ? 'each of ' : ''}${listSome(objects, 10)}: ${reason}.`);
  });
}

/** The outputs and the tally. A run that was refused before it started has neither. */
export function describeResult(result: ResultEvent, action: Action): string[] {
  const { ok, outputs, steps, report, notes } = result;
  if (!ok && steps.length === 0) return [];
  return [
    describeTally(result, action),
    ...(!ok && Object.keys(outputs).length > 0 ? ['Outputs so far:'] : []),
    ...describeOutputs(outputs, '  '),
    ...(report ? [`Report: ${oneLine(report)}`] : []),
    ...(notes ? ['', printable(notes).trimEnd()] : []),
  ];
}

export function describeTally({ ok, durationMs, steps }: ResultEvent, action: Action): string {
  const byStatus = groupBy(steps, (step) => step.status);
  const tally = (['ready', 'skipped', 'failed', 'blocked', 'cancelled'] as const).flatMap((status) =>
    byStatus.has(status) ? `${byStatus.get(status)?.length} ${wordFor(status, action)}` : [],
  );
  const counts = ok && action === 'down' && steps.length > 0 ? '' : `: ${tally.join(', ') || 'no steps'}`;
  return `${ok ? 'Done in' : 'Stopped after'} ${formatDuration(durationMs)}${counts}.`;
}

export function describeOutputs(outputs: ResultEvent['outputs'], indent: string): string[] {
  return Object.entries(outputs).map(([name, value]) => {
    const text =
      typeof value === 'string' || value === undefined ? printable(String(value)) : printableJson(value);
    return `${indent}${oneLine(name)}: ${text.trimEnd().replaceAll('\n', `\n${indent}  `)}`;
  });
}
