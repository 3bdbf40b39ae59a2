import { structuredPatch } from 'diff';
import { groupBy } from '#core';
import { describeNeeds, toYaml } from '#kube';
import type { Change, StepDiff } from '#sdk';
import { oneLine, printable } from './printable.ts';

/** What a diff says, whatever its format. Each text is one printable line. */
export interface DiffOutline {
  /** Those that have a change or a note. */
  readonly steps: readonly StepOutline[];
  /** Such as `1 to create, 2 to update`. */
  readonly totals: string;
  readonly refusals: readonly string[];
  readonly needs: string | undefined;
}

export interface StepOutline {
  readonly title: string;
  /** Empty if it has only notes. */
  readonly totals: string;
  readonly notes: readonly string[];
  readonly changes: readonly ChangeOutline[];
}

export interface ChangeOutline {
  readonly action: Change['action'];
  readonly title: string;
  /** A new object or a CRD: long, and seldom read. */
  readonly isBulky: boolean;
  /** Lines that start with `+`, `-` or a space. They take time, so they are worked out only if they are shown. */
  patch(): string[];
}

export const REFUSED = '"up" would stop before any change, because of:';

const SIGNS: Readonly<Record<string, string>> = { create: '+', update: '~', recreate: '±', delete: '-' };
/** Comparing lines takes the square of this, and a diff that long is read by nobody. */
const MOST_EDITS = 5000;

export function outlineDiff(all: readonly StepDiff[]): DiffOutline {
  const steps = all
    .filter(({ changes, notes }) => changes.length + notes.length > 0)
    .map(({ id, kind, changes, notes }) => ({
      title: oneLine(`${id} (${kind})`),
      totals: totalsOf(changes),
      notes: notes.map(oneLine),
      changes: changes.map(outlineChange),
    }));
  const none = steps.length > 0 ? 'No object is known to change' : 'No changes';
  const needs = all.flatMap((step) => step.needs ?? []);
  return {
    steps,
    totals: totalsOf(all.flatMap(({ changes }) => changes)) || none,
    refusals: all.flatMap((step) =>
      [step, ...step.changes].flatMap(({ refusal }) =>
        refusal ? oneLine(`${step.id}: ${refusal.message}`) : [],
      ),
    ),
    needs: needs.length > 0 ? `In all, the plan needs ${describeNeeds(needs)}.` : undefined,
  };
}

function totalsOf(changes: readonly Change[]): string {
  const byAction = groupBy(changes, ({ action }) => action);
  return oneLine([...byAction].map(([action, some]) => `${some.length} to ${action}`).join(', '));
}

function outlineChange(change: Change): ChangeOutline {
  const { action, object, unverified, note, after } = change;
  return {
    action,
    title: oneLine(
      `${SIGNS[action] ?? '='} ${action} ${object}${unverified ? ' (unverified)' : ''}${note ? `: ${note}` : ''}`,
    ),
    isBulky:
      after !== undefined &&
      (action === 'create' || (after as { kind?: string }).kind === 'CustomResourceDefinition'),
    patch: () => patchOf(change).map((line) => printable(line).replaceAll('\n', ' ')),
  };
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
