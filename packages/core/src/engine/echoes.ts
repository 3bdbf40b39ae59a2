import { mapLeaves } from '../plain-data.ts';

// A result is replayed only for the same options. So a secret that it repeats from them need not be stored: its
// place in the options is enough. `texts` are the options' strings, and `tag` is text that no result has by chance.

export function cutEchoes(
  result: unknown,
  texts: readonly string[],
  secrets: readonly string[],
  tag: string,
): unknown {
  const places = secrets.toSorted((a, b) => b.length - a.length);
  const cut = (text: string, candidates: readonly string[]): string => {
    const found = candidates.findIndex((secret) => text.includes(secret));
    const secret = candidates[found];
    if (secret === undefined) return text;
    const index = texts.findIndex((one) => one.includes(secret));
    // Splitting keeps a short secret from matching inside the reference to another.
    return text
      .split(secret)
      .map((piece) => cut(piece, candidates.slice(found + 1)))
      .join(`<${tag} ${index} ${texts[index]?.indexOf(secret)} ${secret.length}>`);
  };
  const given = places.filter((secret) => texts.some((text) => text.includes(secret)));
  return mapLeaves(result, (leaf) => (typeof leaf === 'string' ? cut(leaf, given) : leaf));
}

export function restoreEchoes(result: unknown, texts: readonly string[], tag: string): unknown {
  const reference = new RegExp(`<${tag} (\\d+) (\\d+) (\\d+)>`, 'g');
  const restore = (_match: string, index: string, start: string, length: string) =>
    (texts[Number(index)] ?? '').slice(Number(start), Number(start) + Number(length));
  return mapLeaves(result, (leaf) => (typeof leaf === 'string' ? leaf.replaceAll(reference, restore) : leaf));
}
