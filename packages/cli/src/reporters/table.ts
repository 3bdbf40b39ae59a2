import { printableJson } from './printable.ts';

/** A line for each row, with its cells in columns. */
export function toTable(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_cell, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const lineOf = (row: readonly string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
  return rows.map((row) => `${lineOf(row).join('  ').trimEnd()}\n`);
}

export function toJsonLines(rows: readonly unknown[]): string {
  return rows.map((row) => `${printableJson(row)}\n`).join('');
}
