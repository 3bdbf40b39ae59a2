import { clip, count } from '#core';
import { oneLine, printable } from './printable.ts';

// Text that is not ours goes only where GitHub parses no Markdown and links no @name: in a fence, or in <code>
// within a block of HTML.

const LONGEST_LINE = 2000;

/** For a line that starts with a tag of HTML. */
export function code(text: string): string {
  const escape = (character: string) => `&#${character.codePointAt(0)};`;
  return `<code>${clip(oneLine(text), 200).replaceAll(/[&<>@`|]/g, escape)}</code>`;
}

/** For a sentence of ours with a few words of a step's, such as the name of its action. */
export function words(text: string): string {
  return clip(text.replaceAll(/[^A-Za-z\d ,]/g, ' '), 200);
}

/** The lines of a text, made fit for a fence. */
export function fenceLines(text: string): string[] {
  return printable(text)
    .split('\n')
    .map((line) => {
      const over = line.length - LONGEST_LINE;
      const short = over > 0 ? `${line.slice(0, LONGEST_LINE)}… (${count(over, 'character')} cut)` : line;
      // GitHub's parser counts a fence only up to 255, so a longer run would close any fence.
      return short.replaceAll(/`{100}(?=`)/g, '$& ');
    });
}

export function fence(lines: readonly string[], language = 'text'): string {
  const mark = fenceFor(lines);
  return [`${mark}${language}`, ...lines, mark].join('\n');
}

/** Longer than any run of backticks in the lines. */
export function fenceFor(lines: readonly string[]): string {
  const runs = lines.flatMap((line) => line.match(/`{3,}/g) ?? []);
  return '`'.repeat(runs.reduce((most, { length }) => Math.max(most, length + 1), 3));
}

/** A text in a fence, without the lines that would take it over `mostBytes`. */
export function quote(text: string, mostBytes = 10_000): string {
  const lines = fenceLines(text.trimEnd());
  let room = mostBytes;
  const kept = lines.filter((line) => (room -= sizeOf([line])) >= 0);
  const cut = lines.length - kept.length;
  return fence(cut > 0 ? [...kept, `… ${count(cut, 'more line')} cut`] : kept);
}

/** `summary` is HTML, and `body` Markdown. */
export function folded(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

export function document(blocks: readonly string[]): string {
  return `${blocks.join('\n\n')}\n`;
}

/** In bytes, which are never fewer than characters, however those are counted. */
export function sizeOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
}
