import { expect, test } from 'vitest';
import { withWrappedLookups } from '../src/rollout/lookup-calls.ts';

test.each([
  ['{{ lookup "v1" "Secret" $ns "a" }}', '{{ list "v1" "Secret" $ns "a" ●}}'],
  ['{{- $s := lookup "v1" "Secret" $ns "a" -}}', '{{- $s := list "v1" "Secret" $ns "a"● -}}'],
  ['{{ (lookup "v1" $kind (f "|") ")").data }}', '{{ (list "v1" $kind (f "|") ")"●).data }}'],
  ['{{ "a" | lookup "v1" "Secret" $ns | toYaml }}', '{{ "a" | list "v1" "Secret" $ns ●| toYaml }}'],
  [
    '{{ lookup `v1` `Secret` $ns (lookup $a $b $c $d).x }}',
    '{{ list `v1` `Secret` $ns (list $a $b $c $d●).x ●}}',
  ],
  ['{{ if lookup\n"v1" "Secret" $ns "}}" }}', '{{ if list\n"v1" "Secret" $ns "}}" ●}}'],
  [String.raw`"{{ lookup \"v1\" \"Secret\" $ns $a }}"`, String.raw`"{{ list \"v1\" \"Secret\" $ns $a ●}}"`],
])('a lookup that may be of a Secret goes through the wrapper: %s', (text, expected) => {
  expect(withWrappedLookups(text)).toBe(expected.replaceAll('●', ' | include `slipway.lookup` | fromJson '));
});

test.each([
  '{{ lookup "v1" "ConfigMap" $ns "a" }}',
  'dns lookup {{ .Values.lookup }} {{ $lookup }} {{ include "a.lookup" . }} lookup',
  '{{/* uses lookup }} here */}}',
  '{{ unfinished ) "lookup',
])('anything else stays as it is: %s', (text) => {
  expect(withWrappedLookups(text)).toBe(text);
});
