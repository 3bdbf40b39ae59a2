/** A comment, or else an action: its opening, what it says and its closing. Go reads this pattern too. */
export const ACTION =
  /\{\{(?:-\s)?\/\*[\s\S]*?\*\/(?:\s-)?\}\}|(\{\{(?:-\s)?)((?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'|[^"`'])*?)((?:\s-)?\}\})/g;

const WORD = /"(?:[^"\\]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)*'|:=|[(|=,]|\)[.\w]*|[^\s()|:=,"`']+/g;
const PRINTS_NOTHING = /^\s*($|(if|else|end|with|range|define|block|template|break|continue)\b|\$\w*\s*:?=)/;
const GIVES_TEXT = /(^|\|)\s*(include|tpl|n?indent|s?quote|toYaml|printf|trimSuffix|b64enc)\b[^|()]*$/;
const BEFORE_COMMAND = new Set([undefined, '(', '|', ':=', '=', 'if', 'with', 'range']);

/** The calls that are replaced, and what must follow each to give its result the old type. */
export type Replaced = ReadonlyMap<string, string>;

/** A function and the number of its arguments, such as `quote.1`. */
export type Call = `${string}.${number}`;

/**
 * The template with a helper of ours wherever it may turn a number into text: where it prints, and where it calls
 * one of `replaced`. Each line keeps its number. `calls` gets the helpers that it then needs.
 */
export function rewriteTemplate(template: string, replaced: Replaced, calls: Set<Call>): string {
  return template.replaceAll(ACTION, (comment, opening?: string, body = '', closing = '') => {
    if (opening === undefined) return comment;
    const pipeline = withHelpers(body as string, replaced, calls);
    if (PRINTS_NOTHING.test(body as string) || GIVES_TEXT.test(body as string))
      return `${opening}${pipeline}${closing}`;
    // Anything else is printed in place, since a value that is passed to a function loses its pointer's methods.
    return (
      `${opening}$slipway := ${pipeline}}}{{if has (kindOf $slipway) (list "float64" "slice" "map")}}` +
      `{{include "slipway.print.1" (list $slipway)}}{{else}}{{$slipway}}{{end${closing}`
    );
  });
}

/** `quote A B` becomes `list A B | include "slipway.quote.2"`. What is piped into it is one more argument either way. */
function withHelpers(body: string, replaced: Replaced, calls: Set<Call>): string {
  const words: readonly string[] = body.match(WORD) ?? [];
  const edited = [...words];
  for (const [index, name] of words.entries()) {
    if (!replaced.has(name) || !BEFORE_COMMAND.has(words[index - 1])) continue;
    const { last, count } = argumentsAfter(index, words);
    const call: Call = `${name}.${count + (words[index - 1] === '|' ? 1 : 0)}`;
    calls.add(call);
    edited[index] = 'list';
    edited[last] += ` | include "slipway.${call}"${replaced.get(name)}`;
  }
  let next = 0;
  return body.replaceAll(WORD, () => edited[next++] ?? '');
}

function argumentsAfter(start: number, words: readonly string[]): { last: number; count: number } {
  let [last, count, depth] = [start, 0, 0];
  for (const word of words.slice(start + 1)) {
    if (depth === 0 && /^[|)]/.test(word)) break;
    if (depth === 0) count += 1;
    depth += word === '(' ? 1 : word.startsWith(')') ? -1 : 0;
    last += 1;
  }
  return { last, count };
}
