import { sortedBy } from '#core';
import { describeSource, keyOfSource, type Pin } from '#engine';

/** How one source differs between two locks. It lacks `from` if it is new, and `to` if it has gone. */
export interface Move {
  readonly source: string;
  readonly from?: string | undefined;
  readonly to?: string | undefined;
}

export function movesBetween(before: readonly Pin[], after: readonly Pin[]): Move[] {
  const byKey = (pins: readonly Pin[]) => new Map(pins.map((pin) => [keyOfSource(pin), pin]));
  const [old, next] = [byKey(before), byKey(after)];
  const all = sortedBy(new Map([...old, ...next]), ([key]) => key);
  return all.flatMap(([key, pin]) => {
    const [from, to] = [old.get(key), next.get(key)];
    if (from?.sha256 === to?.sha256) return [];
    // Where the version has not moved, only the digest shows what has.
    const show = (one: Pin | undefined) =>
      one && ((from?.version !== to?.version && one.version) || `sha256:${one.sha256.slice(0, 12)}`);
    return [{ source: describeSource(pin), from: show(from), to: show(to) }];
  });
}
