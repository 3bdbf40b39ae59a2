/** What a chart's `lookup` gets for a Secret, in a copy of the chart that is only rendered. */
export type LookupAnswer =
  /** The Secret itself if it is one of these, as `namespace/name`. Any other ends the rendering, which names it. */
  | { readonly known: readonly string[] }
  /** The Secret with a stand-in for each value. */
  | { readonly keepsSigns: boolean }
  | 'absent';

const WRAPPER = 'slipway.lookup';
/** Backticks need no escaping where the template is itself a string in YAML or JSON. */
const THROUGH_WRAPPER = ` | include \`${WRAPPER}\` | fromJson `;
const SIGNAL = /slipway-lookup<([^<>]*)>/;

const TOKEN = /\/\*[^]*?\*\/|\\.|"(?:[^"\\\n]|\\.)*"|`[^`]*`|\s-\}\}|\}\}|[\w.$]+|[^]/y;
const OF_OTHER_KIND = /^\s+\S+\s+\\?["`](?!Secret\\?["`])\w+\\?["`]/;

/** A template in which each `lookup` that may be of a Secret calls the wrapper. Every line keeps its number. */
export function withWrappedLookups(text: string): string {
  if (!text.includes('lookup')) return text;
  let [wrapped, at] = ['', 0];
  for (let start = text.indexOf('{{'); start >= 0; start = text.indexOf('{{', at)) {
    wrapped += text.slice(at, start);
    // For each open parenthesis: whether the command in it is a call that is being wrapped.
    const calls = [false];
    for (at = start; at < text.length && calls.length > 0;) {
      TOKEN.lastIndex = at;
      const token = TOKEN.exec(text)?.[0] ?? '';
      at += token.length;
      const isEnd = /^(\s-)?\}\}$/.test(token);
      if (isEnd || token === ')' || token === '|') {
        if (calls.pop()) wrapped += THROUGH_WRAPPER;
        if (isEnd) calls.length = 0;
      }
      if (token === '(' || token === '|') calls.push(false);
      const isCall = token === 'lookup' && !OF_OTHER_KIND.test(text.slice(at, at + 200));
      if (isCall) calls[calls.length - 1] = true;
      wrapped += isCall ? 'list' : token;
    }
  }
  return wrapped + text.slice(at);
}

/** The file that defines the wrapper. */
export function wrapperFor(answer: LookupAnswer): string {
  return `{{- define "${WRAPPER}" }}
{{- $found := lookup (index . 0) (index . 1) (index . 2) (index . 3) }}
{{- if and $found (eq (index . 1) "Secret") }}${actionsFor(answer)}{{ end }}
{{- toJson $found }}
{{- end }}
`;
}

/** The Secret at which the wrapper has ended a rendering, as `namespace/name`. A list of Secrets has no name. */
export function secretNamedIn(message: string): string | undefined {
  return SIGNAL.exec(message)?.[1];
}

function actionsFor(answer: LookupAnswer): string {
  if (answer === 'absent') return '{{ $found = dict }}';
  if ('known' in answer)
    return `{{ $name := printf "%s/%s" (index . 2) (index . 3) }}
{{- if not (has $name (list ${answer.known.map((name) => JSON.stringify(name)).join(' ')})) }}
{{- fail (printf "slipway-lookup<%s>" $name) }}{{ end }}`;
  // Each character becomes an x, and an x becomes a y.
  const replaced = answer.keepsSigns ? '[[:alnum:]]' : String.raw`[^\x01\n]`;
  return String.raw`{{ range $secret := default (list $found) $found.items }}{{ range $key, $value := $secret.data }}
{{- $marked := regexReplaceAll "[xX]" (b64dec $value) "\x01" }}
{{- $_ := set $secret.data $key (regexReplaceAll ${JSON.stringify(replaced)} $marked "x" | replace "\x01" "y" | b64enc) }}
{{- end }}{{ end }}`;
}
