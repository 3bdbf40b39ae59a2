import { formatFindings } from '#core';
import type { PlanEvent, Reporter, ResultEvent, StepResult } from '#sdk';
import { addToSummary, annotate, hasSummary } from './runner.ts';
import { formatRunSummary } from './run-summary.ts';

/** On GitHub Actions, ends a run with its summary, and with an annotation for each failure. */
export function gitHubReporter(): Reporter {
  let plan: PlanEvent | undefined;
  const warnings = new Set<string>();
  return (event) => {
    if (event.type === 'plan') plan = event;
    if (event.type === 'warning') warnings.add(`${event.id}: ${event.message}`);
    if (event.type !== 'result') return;
    if (hasSummary()) addToSummary(formatRunSummary(event, plan, [...warnings]));
    annotateFailures(event);
  };
}

function annotateFailures({ error, steps }: ResultEvent): void {
  const failed = steps.filter(({ status }) => status === 'failed');
  for (const step of failed) annotate(`Step "${step.id}" (${step.kind}) failed`, causeOf(step));
  if (error && failed.length === 0) annotate(`Slipway has stopped with ${error.code}`, error.message);
}

function causeOf({ diagnosis, otherDiagnoses, error }: StepResult): string {
  return diagnosis ? formatFindings(diagnosis, otherDiagnoses) : (error?.message ?? '');
}
