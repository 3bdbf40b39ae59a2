import { isPlainObject, wordsIn, type Secrets } from '#core';
import { childOf } from '#kube';
import { Code, inTemplate, print } from './code.ts';
import type { Draft } from './draft.ts';
import { hasPlaceholder, isSameInBoth, PLACEHOLDER } from './placeholders.ts';
import type { PlanInputs } from './plan-inputs.ts';
import type { Path } from './set-values.ts';
import { isSecretOf } from './values.ts';

/**
 * A release's values, with an input in the place of each secret. `other` is what they were with the other variant of
 * placeholders.
 */
export function concealValues(draft: Draft, other: unknown, inputs: PlanInputs, secrets: Secrets): unknown {
  const { name } = draft.release;
  const conceal = (value: unknown, twin: unknown, path: Path, named: Path): unknown => {
    if (Array.isArray(value))
      return value.map((item, at) => conceal(item, childOf(twin, at), [...path, at], named));
    if (isPlainObject(value)) {
      const entries = Object.entries(value).flatMap(([key, part]) => {
        if (
          hasPlaceholder(key) ||
          (secrets.occurIn(key) && !/^[A-Za-z_]+$/.test(key)) ||
          childOf(twin, key) === undefined
        ) {
          draft.blockers.push(`A key under "${spell(path)}" depends on a secret, and is left out.`);
          return [];
        }
        return [[key, conceal(part, childOf(twin, key), [...path, key], [...named, labelOf(key, value)])]];
      });
      return Object.fromEntries(entries);
    }
    const isSame = isSameInBoth(value, twin);
    const fromFile = isSame && hasPlaceholder(value) ? withSecrets(value, draft, inputs, secrets) : undefined;
    if (fromFile) return fromFile;
    if (isSame && !hasPlaceholder(value) && !isSecretOf(draft, named, value, secrets)) return value;
    const wish = wishFor(name, named);
    const where = [draft.context, draft.namespace, name].filter(Boolean).join('/');
    return inputs.own(wish, `${spell(path)} of ${where}`, typeof value === 'number' ? 'number' : 'string');
  };
  return draft.options.values && conceal(draft.options.values, other, [], []);
}

/** What a key's value is, where its neighbours say more: in an item of a container's `env`, and in a whole Secret. */
function labelOf(key: string, { name, kind }: Readonly<Record<string, unknown>>): string {
  if (key === 'value' && typeof name === 'string') return name;
  return key === 'data' && kind === 'Secret' ? 'stringData' : key;
}

/** A value that has the environment's secrets in it, as an expression of the inputs. */
function withSecrets(value: unknown, draft: Draft, inputs: PlanInputs, secrets: Secrets): Code | undefined {
  const text = String(value);
  const matches = [...text.matchAll(PLACEHOLDER)];
  const literals = text.split(new RegExp(PLACEHOLDER.source.replaceAll('(', '(?:')));
  if (literals.some((part) => isSecretOf(draft, [], part, secrets))) return undefined;
  const parts = matches.map(([, id, numberId]) => inputs.behind(id ?? numberId ?? ''));
  if (parts.includes(undefined)) return undefined;
  const isQuotedNumber = typeof value === 'string' && matches[0]?.[2] !== undefined;
  if (matches[0]?.[0] === text && !isQuotedNumber) return parts[0];
  const pieces = literals.map((part, at) => inTemplate(part) + (parts[at] ? `\${${print(parts[at])}}` : ''));
  return new Code(`text\`${pieces.join('')}\``);
}

/** The release and the key, with no word twice. */
function wishFor(release: string, path: Path): string {
  const words = `${release} ${path.at(-1) ?? ''}`.replaceAll(/([a-z\d])([A-Z])/g, '$1 $2').toLowerCase();
  return [...new Set(wordsIn(words).toReversed())].toReversed().join(' ');
}

function spell(path: Path): string {
  return (
    path
      .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
      .join('')
      .slice(1) || 'values'
  );
}
