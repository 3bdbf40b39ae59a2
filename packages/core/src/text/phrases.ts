export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Joins the first few items, and counts the rest. */
export function listSome(items: readonly string[], most: number, separator = ', '): string {
  const shown = items.slice(0, most);
  return (items.length > most ? [...shown, `and ${items.length - most} more`] : shown).join(separator);
}

export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

export function lastLines(text: string, most: number): string {
  return text.trim().split('\n').slice(-most).join('\n');
}

/** Names a value in an error, without printing the whole of it. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return value.length > 60 ? 'a long string' : JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : 'a list';
  if (value instanceof Promise) return 'a promise';
  if (typeof value === 'object' && value !== null) return 'an object';
  return String(value);
}
