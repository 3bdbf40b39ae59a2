import { groupBy, listSome } from '#core';
import type { Kept, Reporter, RunOptions } from '#sdk';
import { oneLine } from '../reporters/printable.ts';
import type { TreeReporter } from '../reporters/tree.ts';
import { ask, canAsk } from '../terminal/ask.ts';

/** On a terminal, asks before `up` removes an old copy. Elsewhere the run is refused. */
export function pruneConfirmerFor(
  { json, purge }: { readonly json?: boolean; readonly purge?: boolean },
  reporter: Reporter | undefined,
): RunOptions['confirmPrune'] {
  if (json || !canAsk()) return undefined;
  const { aside = (work) => work() } = (reporter ?? {}) as Partial<TreeReporter>;
  return (leftovers) =>
    aside(async () => {
      const data = purge ? 'Its data goes too, because of --purge.' : 'Its data stays.';
      const lines = [
        'This is installed, and the plan no longer has it:',
        ...linesOf(leftovers),
        `${data} To install a second copy beside it, answer no and pass --instance.`,
      ];
      process.stderr.write(`${lines.join('\n')}\n`);
      return /^y(es)?$/i.test((await ask('Remove it once the plan is ready? [y/N] '))?.trim() ?? '');
    });
}

function linesOf(leftovers: readonly Kept[]): string[] {
  return [...groupBy(leftovers, ({ reason }) => reason)].map(([reason, some]) => {
    const objects = some.map(({ object }) => object);
    return `  ${oneLine(`${listSome(objects, 20)}: ${reason}.`)}`;
  });
}
