import wrap from 'wrap-ansi';
import { formatDuration, groupBy } from '#core';
import type { ClusterEvent, ResultEvent } from '#sdk';
import { oneLine, printable, printableJson } from './printable.ts';

export function describeCluster({ name, server, hint }: ClusterEvent): string[] {
  return [`Cluster ${name} at ${server}`, ...(hint ? [hint] : [])].map(oneLine);
}

/** The outputs and the tally. A run that was refused before it started has neither. */
export function describeResult({ ok, durationMs, outputs, steps, report }: ResultEvent): string[] {
  if (!ok && steps.length === 0) return [];
  const byStatus = groupBy(steps, (step) => step.status);
  const tally = (['ready', 'skipped', 'failed', 'blocked', 'cancelled'] as const).flatMap((status) =>
    byStatus.has(status) ? `${byStatus.get(status)?.length} ${status}` : [],
  );
  const values = Object.entries(outputs).map(([name, value]) => {
    const text =
      typeof value === 'string' || value === undefined ? printable(String(value)) : printableJson(value);
    return `  ${oneLine(name)}: ${text.trimEnd().replaceAll('\n', '\n    ')}`;
  });
  return [
    `${ok ? 'Done in' : 'Stopped after'} ${formatDuration(durationMs)}: ${tally.join(', ') || 'no steps'}.`,
    ...values,
    ...(report ? [`Report: ${oneLine(report)}`] : []),
  ];
}

/** Wraps at words, and keeps each line's indent on the rows that it spills onto. */
export function fitToWidth(text: string, columns: number): string {
  return text.replaceAll(/^( *)(.+)$/gm, (_line, indent: string, rest: string) => {
    const room = Math.max(columns - indent.length, 20);
    return (
      indent + (rest.length <= room ? rest : wrap(rest, room, { hard: true }).replaceAll('\n', `\n${indent}`))
    );
  });
}
