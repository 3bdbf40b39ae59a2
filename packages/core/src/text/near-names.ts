import { distance } from 'fastest-levenshtein';

/** Up to three candidates that `name` may be a slip for, closest first. */
export function nearNames(name: string, candidates: Iterable<string>): string[] {
  const wanted = name.toLowerCase();
  const tolerance = Math.max(wanted.length > 3 ? 2 : 1, Math.floor(wanted.length / 3));
  return [...new Set(candidates)]
    .filter((candidate) => candidate !== name)
    .map((candidate) => ({ candidate, edits: distance(wanted, candidate.toLowerCase()) }))
    .filter(({ candidate, edits }) => edits <= tolerance || overlap(wanted, candidate.toLowerCase()))
    .toSorted((a, b) => a.edits - b.edits)
    .slice(0, 3)
    .map(({ candidate }) => candidate);
}

/** A sentence to append to an error, or nothing when no candidate is near. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const near = nearNames(name, candidates).map((candidate) => `"${candidate}"`);
  return near.length > 0 ? ` Did you mean ${near.join(' or ')}?` : '';
}

/** How two names differ, if by one slip: in case or separators, by two swapped letters, or by one letter. Other digits make another name. */
export function slipBetween(one: string, other: string): 'style' | 'swap' | 'letter' | undefined {
  const [a, b] = [one, other].map((name) => name.toLowerCase().replaceAll(/[-_]/g, '')) as [string, string];
  if (a === b) return 'style';
  if (a.replaceAll(/\d/g, '') === b.replaceAll(/\d/g, '')) return undefined;
  const at = a.split('').findIndex((letter, index) => letter !== b[index]);
  if (at >= 0 && a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2) === b) return 'swap';
  return Math.max(a.length, b.length) >= 4 && distance(a, b) === 1 ? 'letter' : undefined;
}

function overlap(a: string, b: string): boolean {
  return Math.min(a.length, b.length) >= 3 && (a.includes(b) || b.includes(a));
}
