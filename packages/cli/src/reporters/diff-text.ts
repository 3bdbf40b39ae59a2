import type { StepDiff } from '#sdk';
import { paint, type Colour } from './colours.ts';
import { outlineDiff, REFUSED, type ChangeOutline } from './diff-outline.ts';
import type { Screen } from './tree-view.ts';

const COLOURS: Readonly<Record<string, Colour>> = {
  create: 'green',
  update: 'yellow',
  recreate: 'red',
  delete: 'red',
};

/** `brief` gives a new object and a CRD one line, and `summary` every object. */
type Style = Pick<Screen, 'colours'> & { readonly detail?: 'summary' | 'brief' | 'full' };

export function formatDiff(diff: readonly StepDiff[], screen: Style): string {
  const { steps, totals, refusals, needs } = outlineDiff(diff);
  const blocks = steps.flatMap(({ title, changes, notes }) => [
    title,
    ...notes.map((note) => paint('dim', `  ${note}`, screen)),
    ...changes.flatMap((change) => linesOf(change, screen)),
    '',
  ]);
  const refused =
    refusals.length > 0 ? [REFUSED, ...refusals.map((line) => `  ${paint('red', line, screen)}`), ''] : [];
  const hidesAny =
    screen.detail === 'brief' && steps.some(({ changes }) => changes.some(({ isBulky }) => isBulky));
  const hint = hidesAny ? [paint('dim', '--full shows all of each new object and CRD.', screen)] : [];
  return `${[...blocks, ...refused, ...hint, `${totals}.`, ...(needs ? [needs] : [])].join('\n')}\n`;
}

function linesOf(change: ChangeOutline, screen: Style): string[] {
  const isFolded = screen.detail === 'summary' || (screen.detail === 'brief' && change.isBulky);
  const tone = (line: string) =>
    paint(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim', line, screen);
  return [
    `  ${paint(COLOURS[change.action] ?? 'dim', change.title, screen)}`,
    ...(isFolded ? [] : change.patch()).map((line) => `      ${tone(line)}`),
  ];
}
