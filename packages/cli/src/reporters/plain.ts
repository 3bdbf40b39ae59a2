import { count, formatDuration } from '#core';
import type { Reporter, RunEvent } from '#sdk';
import { describeCluster, describeKept, describeResult, wordFor, type Action } from './lines.ts';
import { oneLine, printable } from './printable.ts';
import type { ReporterOptions } from './streams.ts';

/** A line for each change, for a pipe or a CI log. */
export function plainReporter({
  output = process.stdout,
  errors = process.stderr,
}: ReporterOptions = {}): Reporter {
  let action: Action = 'up';
  return (event) => {
    if (event.type === 'plan') action = event.action;
    for (const line of linesOf(event, action)) output.write(`${line}\n`);
    if (event.type === 'result' && event.error) errors.write(`${printable(event.error.message)}\n`);
  };
}

function linesOf(event: RunEvent, action: Action): string[] {
  // Every line has the step's id, so that a pod's output cannot pass for ours, or for a CI system's commands.
  const about = (id: string, text: string, label = '') =>
    printable(text)
      .split('\n')
      .map((line) => `[${id}] ${label}${line}`);

  switch (event.type) {
    case 'plan': {
      const { name, version, instance, steps } = event;
      const removal = event.orphan ? 'Orphaning' : 'Removing';
      const lead = action === 'up' ? 'Plan' : action === 'down' ? removal : `Running ${action} of`;
      const subject = [name, version ?? [], instance === name ? [] : `as ${instance}`].flat().join(' ');
      return [`${lead} ${subject}: ${count(steps.length, 'step')}`];
    }
    case 'cluster':
      return describeCluster(event, action);
    case 'inputs':
    case 'version':
    case 'lock':
      return [oneLine(event.message)];
    case 'removed':
      return about(event.id, event.object, 'deleted ');
    case 'queued':
    case 'started':
      return about(event.id, event.type);
    case 'progress':
      return about(event.id, event.message);
    case 'log':
      return about(event.id, event.message, '| ');
    case 'warning':
      return about(event.id, event.message, 'warning: ');
    case 'diagnosis':
      return event.diagnoses.slice(0, 3).flatMap(({ summary }) => about(event.id, summary, 'suspected: '));
    case 'retry':
      return about(event.id, `attempt ${event.attempt} failed, and will be repeated: ${event.message}`);
    case 'finished': {
      const ran = event.status === 'ready' || event.status === 'failed';
      return about(
        event.id,
        `${wordFor(event.status, action)}${ran ? ` after ${formatDuration(event.durationMs)}` : ''}`,
      );
    }
    case 'result':
      return [...describeKept(event), ...describeResult(event, action)];
    default:
      return [];
  }
}
