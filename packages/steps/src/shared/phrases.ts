/** Joins the first few items, and counts the rest. */
export function listSome(items: readonly string[], most: number): string {
  return items.slice(0, most).join(', ') + (items.length > most ? `, and ${items.length - most} more` : '');
}

export function lastLines(text: string, most: number): string {
  return text.trim().split('\n').slice(-most).join('\n');
}

/** The ellipsis tells masking that a secret may have been cut short there. */
export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}
