import { formatDuration } from '#core';
import type { PlanEvent, ResultEvent } from '#sdk';
import { describeOutputs, describeTally, wordFor, type Action } from '../reporters/lines.ts';
import { code, document, folded, quote } from '../reporters/markdown.ts';

/** GitHub drops a summary of over 1 MiB. */
const MOST_STEPS = 200;

/** How a run has ended, in Markdown. `plan` is missing if the run was refused before it had one. */
export function formatRunSummary(
  result: ResultEvent,
  plan: PlanEvent | undefined,
  warnings: readonly string[],
): string {
  const { ok, error, steps, outputs, notes, removed, kept } = result;
  const action = plan?.action ?? 'up';
  const subject = plan ? code([action, plan.instance, plan.version ?? []].flat().join(' ')) : 'Slipway';
  const outcome = ok || steps.length > 0 ? describeTally(result, action) : 'Stopped before any step.';
  const part = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? [`**${title}:**`, quote(lines.join('\n'))] : [];
  return document([
    `<h3>${subject}: ${outcome}</h3>`,
    ...(error ? [quote(error.message)] : []),
    ...part('Warnings', warnings),
    ...(steps.length > 0 ? [folded('Steps', tableOf(result, action))] : []),
    ...part(
      'Deleted',
      removed.map(({ object }) => object),
    ),
    ...part(
      'Kept',
      kept.map(({ object, reason }) => `${object}: ${reason}`),
    ),
    ...part(ok ? 'Outputs' : 'Outputs so far', describeOutputs(outputs, '')),
    ...part('Notes', notes ? [notes] : []),
  ]);
}

function tableOf({ steps }: ResultEvent, action: Action): string {
  const rows = steps.slice(0, MOST_STEPS).map(({ id, kind, status, durationMs }) => {
    const cells = [
      code(id),
      code(kind),
      wordFor(status, action),
      durationMs ? formatDuration(durationMs) : '',
    ];
    return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
  });
  const rest = steps.length > MOST_STEPS ? [`<tr><td>and ${steps.length - MOST_STEPS} more</td></tr>`] : [];
  const head = '<tr><th>Step</th><th>Kind</th><th>Result</th><th>Time</th></tr>';
  return ['<table>', head, ...rows, ...rest, '</table>'].join('\n');
}
