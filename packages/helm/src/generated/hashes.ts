import { compareSync, hashSync } from 'bcryptjs';
import { isPlainObject } from '#core';
import { BCRYPT, type Part } from './generated-lines.ts';

/** bcrypt takes no more. */
const MOST_BYTES = 72;
/** Each try takes a tenth of a second. */
const MOST_GIVEN = 10;

/**
 * What takes the place of each new bcrypt hash: the old hash while that fits the password, and else a hash of the
 * password that is carried over. The password is among `carried`, or in `values`.
 */
export function carryHashes(
  fields: readonly { readonly text: string; readonly old: string | undefined }[],
  carried: readonly Part[],
  values: unknown,
): Part[] {
  const olds = new Map(
    fields.flatMap(({ text, old }) =>
      (text.match(BCRYPT) ?? []).map((hash) => [hash, old?.match(BCRYPT)] as const),
    ),
  );
  const given = olds.size > 0 ? [...new Set(passwordsIn(values))].slice(0, MOST_GIVEN) : [];
  const candidates = [...carried, ...given.map((one) => [one, one] as const)];
  return [...olds].flatMap(([hash, before]) => {
    const [, password] =
      candidates.find(([fresh]) => fresh.length <= MOST_BYTES && compareSync(fresh, hash)) ?? [];
    if (password === undefined) return [];
    return [[hash, before?.find((old) => compareSync(password, old)) ?? hashSync(password, hash)] as const];
  });
}

function passwordsIn(value: unknown, key = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => passwordsIn(item, key));
  if (isPlainObject(value)) return Object.entries(value).flatMap(([name, part]) => passwordsIn(part, name));
  return typeof value === 'string' && value !== '' && /pass(w(or)?d)?s?$/i.test(key) ? [value] : [];
}
