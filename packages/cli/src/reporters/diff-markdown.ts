import { count } from '#core';
import type { StepDiff } from '#sdk';
import { outlineDiff, REFUSED, type StepOutline } from './diff-outline.ts';
import { code, document, fence, fenceFor, fenceLines, folded, quote, sizeOf, words } from './markdown.ts';

/** GitHub refuses a longer comment. */
const COMMENT_LIMIT = 65_536;
/** Room for the sentence that says what is cut, and for the mark in each place. */
const [NOTICE_BYTES, MARK_BYTES] = [400, 32];

export interface DiffContext {
  readonly instance: string;
  /** Each starts with its step's id. */
  readonly warnings: readonly string[];
  /** One line for each object. */
  readonly summary?: boolean;
}

/** A note, or a change with its patch. */
interface Entry {
  readonly title: string[];
  readonly patch: string[];
  /** The lowest is the last to be cut. */
  readonly rank: number;
}

interface Section {
  readonly heading: string;
  readonly entries: readonly Entry[];
}

/** A comment for a pull request: the totals, what stands in the way, and each step folded. */
export function formatMarkdownDiff(diff: readonly StepDiff[], context: DiffContext): string {
  const { steps, totals, refusals, needs } = outlineDiff(diff);
  const head = [
    `<h3>${code(context.instance)}: ${words(totals)}</h3>`,
    ...(refusals.length > 0 ? [`**${REFUSED}**`, quote(refusals.join('\n'))] : []),
    ...(context.warnings.length > 0 ? ['**Warnings:**', quote(context.warnings.join('\n'))] : []),
    ...(needs ? [`<p>${code(needs)}</p>`] : []),
  ];
  const sections = steps.map((step) => toSection(step, context));
  const shown = choose(sections, COMMENT_LIMIT - sizeOf([document(head)]) - NOTICE_BYTES);
  const bodies = sections.filter((one) => shown.has(one)).map((one) => formatSection(one, shown));
  return document([...head, ...describeCuts(sections, shown), ...bodies]);
}

/** In place of a diff that could not be made, so that a pull request does not keep an older one. */
export function formatMarkdownFailure(message: string): string {
  return document(['<h3>The diff has failed</h3>', quote(message)]);
}

function toSection({ title, totals, notes, changes }: StepOutline, { summary }: DiffContext): Section {
  return {
    heading: `${code(title)}: ${totals ? words(totals) : code(notes.at(-1) ?? '')}`,
    entries: [
      ...notes.map((note) => ({ title: fenceLines(`# ${note}`), patch: [], rank: 1 })),
      ...changes.map((change) => ({
        title: fenceLines(change.title),
        patch: summary ? [] : change.patch().flatMap(fenceLines),
        rank: /^(delete|recreate)$/.test(change.action) ? 0 : change.isBulky ? 3 : 2,
      })),
    ],
  };
}

/** The sections, entries and patches that fit. Every name comes before any patch, and a deletion before the rest. */
function choose(sections: readonly Section[], bytes: number): Set<object> {
  const shown = new Set<object>();
  let room = bytes;
  const take = (part: object, size: number) => {
    if (size > room) return;
    room -= size;
    shown.add(part);
  };
  const entries = sections
    .flatMap((section) => section.entries.map((entry) => ({ section, entry, size: sizeOf(entry.patch) })))
    .toSorted((a, b) => a.entry.rank - b.entry.rank);
  const frames = new Map(sections.map((section) => [section, sizeOfFrame(section)]));

  for (const { section, entry, size } of entries) {
    const frame = shown.has(section) ? 0 : (frames.get(section) ?? 0);
    take(entry, frame + sizeOf(entry.title) + (size > 0 ? MARK_BYTES : 0));
    if (shown.has(entry)) shown.add(section);
  }
  for (const { entry, size } of entries.toSorted((a, b) => a.entry.rank - b.entry.rank || a.size - b.size))
    if (shown.has(entry) && size > 0) take(entry.patch, size - MARK_BYTES + 1);
  return shown;
}

function sizeOfFrame({ heading, entries }: Section): number {
  const mark = fenceFor(entries.flatMap(({ title, patch }) => title.concat(patch)));
  return sizeOf([folded(heading, `${mark}diff\n${mark}`), '']) + MARK_BYTES;
}

function formatSection({ heading, entries }: Section, shown: ReadonlySet<object>): string {
  const kept = entries.filter((entry) => shown.has(entry));
  const lines = kept.flatMap(({ title, patch }) => {
    if (patch.length === 0) return title;
    return title.concat(shown.has(patch) ? patch : `  … ${count(patch.length, 'line')} cut`, '');
  });
  if (lines.at(-1) === '') lines.pop();
  if (kept.length < entries.length) lines.push(`… ${entries.length - kept.length} more cut`);
  return folded(heading, fence(lines, 'diff'));
}

function describeCuts(sections: readonly Section[], shown: ReadonlySet<object>): string[] {
  const entries = sections.flatMap((section) => section.entries);
  const steps = sections.filter((section) => !shown.has(section)).length;
  const names = entries.filter((entry) => !shown.has(entry)).length;
  const patches = entries.filter((one) => shown.has(one) && one.patch.length > 0 && !shown.has(one.patch));
  const cuts = [
    ...(patches.length > 0 ? [`the content of ${count(patches.length, 'object')}`] : []),
    ...(names > 0 ? [`${names} of the changes and notes`] : []),
    ...(steps > 0 ? [`all of ${count(steps, 'step')}`] : []),
  ];
  return cuts.length > 0
    ? [
        `**Cut to fit a comment:** ${cuts.join(', ')}. The totals count everything, and the text format shows it.`,
      ]
    : [];
}
