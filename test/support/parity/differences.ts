import { isDeepStrictEqual } from 'node:util';

export interface Mismatch {
  readonly path: readonly string[];
  readonly helm: unknown;
  readonly slipway: unknown;
}

export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The smallest parts in which two values differ. Lists of different lengths differ as a whole. */
export function mismatches(helm: unknown, slipway: unknown, path: readonly string[] = []): Mismatch[] {
  if (isDeepStrictEqual(helm, slipway)) return [];
  if (isMap(helm) && isMap(slipway))
    return Object.keys({ ...helm, ...slipway }).flatMap((key) =>
      mismatches(helm[key], slipway[key], [...path, key]),
    );
  if (Array.isArray(helm) && Array.isArray(slipway) && helm.length === slipway.length)
    return helm.flatMap((item, index) => mismatches(item, slipway[index], [...path, String(index)]));
  return [{ path, helm, slipway }];
}

const SHOWN = { before: 60, length: 240 };

/** Long values are shown from shortly before they part. */
export function describeMismatch({ path, helm, slipway }: Mismatch): string {
  const [theirs = '', ours = ''] = [helm, slipway].map((value) => JSON.stringify(value) ?? 'nothing');
  let same = 0;
  while (same < theirs.length && theirs[same] === ours[same]) same++;
  const start = Math.max(0, same - SHOWN.before);
  const cut = (text: string) =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + SHOWN.length)}${text.length > start + SHOWN.length ? '…' : ''}`;
  return `${path.join(' > ')}: Helm has ${cut(theirs)}, Slipway has ${cut(ours)}`;
}
