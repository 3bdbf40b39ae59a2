import { count, groupBy, isSlipwayError, listSome, messageOf, SlipwayError, withPreview } from '#core';
import { isInstalled } from '#inventory';
import { peekAtVersion } from '#engine';
import { platformFor } from '#platform';
import { diff, type DiffOptions, type Plan, type StepDiff } from '#sdk';
import { oneLine, printable } from '../reporters/printable.ts';
import { ask } from '../terminal/ask.ts';

/** Shows what `up` would change in an install that exists, and throws unless the user agrees. */
export async function confirmChanges(plan: Plan, given: DiffOptions): Promise<void> {
  const { signal, timeout, instance = plan.name, cwd, cluster, inputs, preset, resetInputs } = given;
  const options = { ...given, onEvent: undefined };
  const where = { signal, timeout, instance, cwd, cluster, inputs, preset, resetInputs, mayLack: true };
  // The run itself says what keeps it from a cluster.
  const name = await withPreview(plan, where, platformFor(options), async (preview) => {
    const peeked = await peekAtVersion(preview);
    return peeked && isInstalled(peeked.entries.all) ? peeked.connection.cluster.name : undefined;
  }).catch(() => undefined);
  if (name === undefined) return;

  process.stderr.write('Finding what would change…\n');
  const lines = await diff(plan, options).then(summarise, (error: unknown) => {
    if (signal?.aborted || (isSlipwayError(error) && /^(INVALID_|NOT_BUNDLED|CHECK_FAILED)/.test(error.code)))
      throw error;
    return [`  What changes is not known: ${oneLine(messageOf(error))}`];
  });
  if (lines.length === 0) return;
  process.stderr.write(
    printable(`This changes "${instance}" in the cluster ${oneLine(name)}:\n${lines.join('\n')}\n`),
  );
  if (!/^y(es)?$/i.test((await ask('Go on? [y/N] '))?.trim() ?? ''))
    throw new SlipwayError('ABORTED', 'Nothing was changed.');
}

/** A line for the version, and one for each step and action. It throws where `up` would be refused whatever the answer. */
function summarise(steps: readonly StepDiff[]): string[] {
  const refusals = steps.flatMap((step) => [step, ...step.changes].flatMap(({ refusal }) => refusal ?? []));
  // The run asks about that by itself.
  const [first, ...more] = refusals.filter(({ code }) => code !== 'NEEDS_PRUNE');
  if (first)
    throw new SlipwayError(
      first.code,
      listSome(
        [first, ...more].map(({ message }) => message),
        10,
        '\n',
      ),
    );
  return steps.flatMap(({ id, kind, changes }) => {
    if (kind === 'version') return changes.map(({ note = '' }) => `  version ${oneLine(note)}`);
    const real = changes.filter(({ action }) => action !== 'keep');
    return [...groupBy(real, ({ action }) => action)].map(([action, some]) => {
      const objects = some.map(({ object }) => object);
      // What is deleted is named in full.
      const named =
        action === 'delete' || some.length <= 3 ? listSome(objects, 20) : count(some.length, 'object');
      return `  ${oneLine(`${id}: ${action} ${named}`)}`;
    });
  });
}
