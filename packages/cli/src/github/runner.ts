import { appendFileSync } from 'node:fs';
import { asOwnOutput, clip, messageOf } from '#core';
import { isOnGitHubActions, oneLine, printable } from '../reporters/printable.ts';

export function hasSummary(): boolean {
  return Boolean(process.env.GITHUB_STEP_SUMMARY);
}

/** Appends to the summary of the job's step, if there is one. The run has done its work, so this never throws. */
export function addToSummary(markdown: string): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  try {
    // The empty line ends whatever an earlier command has left open.
    if (path) appendFileSync(path, `\n${markdown}`);
  } catch (error) {
    process.stderr.write(`warning: The job's summary is not written: ${oneLine(messageOf(error))}\n`);
  }
}

/** Shows an error on the pages of the run and its pull request. The texts must be masked already. */
export function annotate(title: string, message: string): void {
  if (!isOnGitHubActions()) return;
  const property = clip(oneLine(title), 200).replaceAll(/[%:,]/g, encodeURIComponent);
  const data = clip(printable(message).trim(), 4000).replaceAll(/[%\n]/g, encodeURIComponent);
  // The runner reads standard error too, and standard output may be JSON. A task may have left a line unfinished.
  asOwnOutput(() => process.stderr.write(`\n::error title=${property}::${data}\n`));
}
