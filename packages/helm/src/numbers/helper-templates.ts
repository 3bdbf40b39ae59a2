import { ACTION, type Call, type Replaced } from './rewrite-template.ts';

/** What the helpers look up as they run. */
export interface Tables {
  /** The digits of numbers that a float cannot hold, by those of the nearest float. */
  readonly exact: ReadonlyMap<string, string>;
  /** The actions that `tpl` may meet in values and files, and each one rewritten. */
  readonly actions: ReadonlyMap<string, string>;
}

const TEXTUAL = 'quote squote toString toStrings print println printf cat join urlquery'.split(' ');
const STRUCTURED = ['toToml', 'mustToToml', 'toYamlPretty'];
/** These write a whole number well, if a float can hold it. */
const ROUNDING = 'toYaml toJson toRawJson toPrettyJson mustToYaml mustToJson int int64'.split(' ');
const BACK_FROM_TEXT = new Map([
  ['toStrings', ' | fromJsonArray'],
  ['int', ' | int'],
  ['int64', ' | int64'],
]);

export function replacedFunctions({ exact }: Pick<Tables, 'exact'>): Replaced {
  const names = ['tpl', ...TEXTUAL, ...STRUCTURED, ...(exact.size > 0 ? ROUNDING : [])];
  return new Map(names.map((name) => [name, BACK_FROM_TEXT.get(name) ?? '']));
}

/** The named templates that a rewritten chart includes. Each gets the arguments of a call as a list. */
export function helperTemplates(calls: ReadonlySet<Call>, tables: Tables): string {
  const bodies = [...new Set<Call>(['print.1', ...calls])].map((call) => [call, bodyOf(call, tables)]);
  return [['whole', whole(tables)], ...bodies]
    .map(([name, body = '']) => `{{define "slipway.${name}"}}${body.replaceAll(/\n\s*/g, '')}{{end}}\n`)
    .join('');
}

function bodyOf(call: Call, { actions }: Tables): string {
  const [name = '', count] = call.split('.');
  const argumentsAs = (one: (index: number) => string) =>
    Array.from({ length: Number(count) }, (_, index) => `(${one(index)})`).join(' ');
  if (name === 'tpl')
    return `{{$text := first .}}
      {{if and (kindIs "string" $text) (contains "{{" $text)}}
        {{$pattern := ${JSON.stringify(ACTION.source)}}}
        {{$rewritten := ${dictOf(actions)}}}
        {{$between := regexSplit $pattern $text -1}}
        {{$parts := list (first $between)}}
        {{range $index, $action := regexFindAll $pattern $text -1}}
          {{$parts = append $parts (print (default $action (get $rewritten $action)) (index $between (add1 $index)))}}
        {{end}}
        {{$text = join "" $parts}}
      {{end}}
      {{tpl $text (last .)}}`;

  const convert = `{{$box := dict "value" . "isText" ${TEXTUAL.includes(name)}}}{{include "slipway.whole" $box}}`;
  const converted = (index: number) => `index $box.value ${index}`;
  if (name !== 'printf')
    return `${convert}{{${name} ${argumentsAs(converted)}${name === 'toStrings' ? ' | toJson' : ''}}}`;
  // An argument of %f or %e stays a float. With %[1]v, the order of the verbs says nothing.
  const isPlain = (index: number) => `or $isAllPlain (regexMatch "^.{${index - 1}}[vd]" $verbs)`;
  const chosen = (index: number) =>
    index === 0 ? 'first .' : `ternary (${converted(index)}) (index . ${index}) (${isPlain(index)})`;
  return `{{if contains "e+" (print .)}}${convert}
      {{$verbs := regexReplaceAll "[^%]*(?:%%|%[^a-zA-Z%]*([a-zA-Z])|$)" (first .) "$1"}}
      {{$isAllPlain := regexMatch "^[vdsq]*$" $verbs}}
      {{printf ${argumentsAs(chosen)}}}
    {{else}}{{printf ${argumentsAs((index) => `index . ${index}`)}}}{{end}}`;
}

/**
 * A template returns only text, so this one changes the `value` of the map that it gets. Each large float in that
 * becomes an integer. With `isText`, one that no integer can hold becomes its digits.
 */
function whole({ exact }: Tables): string {
  const each = (add: string) => `{{range $key, $item := $value}}
      {{$box := dict "value" $item "isText" $.isText}}{{include "slipway.whole" $box}}{{$all = ${add} $box.value}}
    {{end}}{{$_ := set . "value" $all}}`;
  return `{{$value := .value}}{{$kind := kindOf $value}}
    {{if and (has $kind (list "float64" "slice" "map")) (contains "e+" (print $value))}}
      {{if eq $kind "slice"}}{{$all := list}}${each('append $all')}
      {{else if eq $kind "map"}}{{$all := dict}}${each('set $all $key')}
      {{else}}
        {{$digits := default (toJson $value) (get (${dictOf(exact)}) (toJson $value))}}
        {{if eq $digits (toString (int64 $digits))}}{{$_ := set . "value" (int64 $digits)}}
        {{else if .isText}}{{$_ := set . "value" $digits}}{{end}}
      {{end}}
    {{end}}`;
}

function dictOf(entries: ReadonlyMap<string, string>): string {
  return ['dict', ...[...entries].flat().map((text) => JSON.stringify(text))].join(' ');
}
