import { structuredPatch } from 'diff';
import { groupBy } from '#core';
import { describeNeeds, toYaml } from '#kube';
import type { Change, StepDiff } from '#sdk';
import { paint, type Colour } from './colours.ts';
import { oneLine, printable } from './printable.ts';
import type { Screen } from './tree-view.ts';

const SIGNS: Readonly<Record<string, readonly [string, Colour]>> = {
  create: ['+', 'green'],
  update: ['~', 'yellow'],
  recreate: ['±', 'red'],
  delete: ['-', 'red'],
};
/** Comparing lines takes the square of this, and a diff that long is read by nobody. */
const MOST_EDITS = 5000;

/** `brief` gives a new object and a CRD one line, and `summary` every object. */
type Style = Pick<Screen, 'colours'> & { readonly detail?: 'summary' | 'brief' | 'full' };

export function formatDiff(steps: readonly StepDiff[], screen: Style): string {
  const blocks = steps
    .filter(({ changes, notes }) => changes.length + notes.length > 0)
    .map(({ id, kind, changes, notes }) => [
      oneLine(`${id} (${kind})`),
      ...notes.map((note) => paint('dim', `  ${oneLine(note)}`, screen)),
      ...changes.flatMap((change) => linesOf(change, screen)),
      '',
    ]);
  const byAction = groupBy(
    steps.flatMap(({ changes }) => changes),
    ({ action }) => action,
  );
  const tally = [...byAction].map(([action, some]) => `${some.length} to ${action}`);
  const none = blocks.length > 0 ? 'No object is known to change' : 'No changes';
  const refusals = steps.flatMap((step) =>
    [step, ...step.changes].flatMap(({ refusal }) =>
      refusal ? paint('red', oneLine(`${step.id}: ${refusal.message}`), screen) : [],
    ),
  );
  const refused =
    refusals.length > 0
      ? ['"up" would stop before any change, because of:', ...refusals.map((line) => `  ${line}`), '']
      : [];
  const hidesAny =
    screen.detail === 'brief' && steps.some(({ changes }) => changes.some((one) => isFolded(one, screen)));
  const hint = hidesAny ? [paint('dim', '--full shows all of each new object and CRD.', screen)] : [];
  const needs = steps.flatMap((step) => step.needs ?? []);
  const total = needs.length > 0 ? [`In all, the plan needs ${describeNeeds(needs)}.`] : [];
  return `${[...blocks.flat(), ...refused, ...hint, `${tally.join(', ') || none}.`, ...total].join('\n')}\n`;
}

function linesOf(change: Change, screen: Style): string[] {
  const { action, object, unverified, note } = change;
  const [sign, colour] = SIGNS[action] ?? ['=', 'dim'];
  const title = oneLine(
    `${sign} ${action} ${object}${unverified ? ' (unverified)' : ''}${note ? `: ${note}` : ''}`,
  );
  const tone = (line: string) =>
    paint(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim', line, screen);
  return [
    `  ${paint(colour, title, screen)}`,
    ...(isFolded(change, screen) ? [] : patchOf(change)).map((line) => `      ${tone(oneRow(line))}`),
  ];
}

function isFolded({ action, after }: Change, { detail }: Style): boolean {
  const isBulky =
    after !== undefined &&
    (action === 'create' || (after as { kind?: string }).kind === 'CustomResourceDefinition');
  return detail === 'summary' || (detail === 'brief' && isBulky);
}

function patchOf({ action, before, after }: Change): string[] {
  if (action === 'delete' || !after) return [];
  const added = toYaml(after);
  if (!before)
    return added
      .trimEnd()
      .split('\n')
      .map((line) => `+${line}`);
  const patch = structuredPatch('', '', toYaml(before), added, '', '', {
    context: 3,
    maxEditLength: MOST_EDITS,
  });
  if (!patch) return [` (over ${MOST_EDITS} lines differ)`];
  return patch.hunks.flatMap(({ lines }, index) => (index > 0 ? [' …', ...lines] : lines));
}

function oneRow(line: string): string {
  return printable(line).replaceAll('\n', ' ');
}
