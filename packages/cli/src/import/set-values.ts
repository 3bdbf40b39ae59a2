import { isPlainObject } from '#core';
import { childOf } from '#kube';
import type { Draft } from './draft.ts';
import { hasPlaceholder } from './placeholders.ts';
import { planPath, type SetValue, type Values } from './state.ts';

export type Path = readonly (string | number)[];

/** Helm's own limit. */
const LARGEST_INDEX = 65_536;

/**
 * Puts `set` and `setString` into `values`, as Helm would read them. What `values` cannot say stays a flag, unless it
 * `isSecret`. `files` are the values of the files that apply earlier.
 */
export function withSetValues(
  values: Values,
  files: Values,
  { release, state, args, blockers }: Draft,
  isSecret: (path: Path, value: unknown) => boolean,
): Values {
  const entries = [
    ...(release.set ?? []).map((entry) => ({ entry, flag: '--set', read: typed })),
    ...(release.setString ?? []).map((entry) => ({
      entry,
      flag: '--set-string',
      read: (text: string) => text,
    })),
  ];
  let result = values;
  for (const { entry, flag, read } of entries) {
    const texts = textsOf(entry);
    if (texts.length === 0) {
      // helmfile reads no file for `setString`.
      if (entry.file && flag === '--set')
        args.push(`--set-file=${escape(entry.name)}=${escape(planPath(entry.file, state.folder))}`);
      continue;
    }
    const path = parsePath(entry.name);
    const items = texts.map((text) => read(text.replaceAll(/\\(.)/gs, '$1')));
    const value = entry.value ? items[0] : items;
    // An item goes into the list that a file has, while a list in `values` would replace that one.
    const list = path.slice(
      0,
      Math.max(
        path.findIndex((key) => typeof key === 'number'),
        0,
      ),
    );
    const editsFile =
      list.length > 0 && valueAt(result, list) === undefined && valueAt(files, list) !== undefined;
    // From `values` a number is a float, which a template prints with an exponent from here on.
    const isLarge = items.some((item) => typeof item === 'number' && Math.abs(item) >= 1e6);
    const isHidden = hasPlaceholder(value) || isSecret(path, value);
    const written = texts.map(escape).join(',');
    if (path.some((key) => typeof key === 'number' && key > LARGEST_INDEX))
      blockers.push(`The index in "${entry.name}" is too large for Helm.`);
    else if (editsFile && isHidden)
      blockers.push(
        `"${entry.name}" puts a secret into a list of a values file. Give the whole list in "values".`,
      );
    else if (editsFile || (isLarge && !isHidden))
      args.push(`${flag}=${escape(entry.name)}=${entry.value ? written : `{${written}}`}`);
    else result = withValueAt(result, path, value) as Values;
  }
  return result;
}

/** Helm's spelling of a path: `a.b[0].c\.d`. */
export function parsePath(name: string): Path {
  return [...name.matchAll(/\[(\d+)\]|((?:\\.|[^.[\\])+)/gs)].map(([, index, key = '']) =>
    index === undefined ? key.replaceAll(/\\(.)/gs, '$1') : Number(index),
  );
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce(childOf, value);
}

/** helmfile passes over an empty value. */
function textsOf({ value, values = [], file }: SetValue): string[] {
  return value ? [value] : file ? [] : values.map(String);
}

function typed(text: string): unknown {
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  return /^(0|[1-9]\d{0,18}|[-+]\d{1,19})$/.test(text) ? Number(text) : text;
}

function withValueAt(parent: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const child = withValueAt(childOf(parent, key), rest, value);
  if (typeof key === 'string') return { ...(isPlainObject(parent) && parent), [key]: child };
  const items: unknown[] = Array.isArray(parent) ? parent : [];
  return Array.from({ length: Math.max(items.length, key + 1) }, (_, at) =>
    at === key ? child : (items[at] ?? null),
  );
}

function escape(text: string): string {
  return text.replaceAll(/[{},]/g, String.raw`\$&`);
}
