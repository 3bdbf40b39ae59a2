import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSourced } from '#kube';

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n';
const dataOf = (yaml, variables) =>
  parseSourced(`${HEAD}data: ${yaml}`, 'test', variables).map(({ object }) => object.data);

test('only declared names are replaced, each once, and a whole value outside quotes keeps its type', () => {
  const yaml = '{a: $N, b: "${N}", c: x${N}y, $K: "$_SERVER $N_2 ${OTHER} $constructor", e: $T, f: $ON}';
  expect(dataOf(yaml, { N: 3, K: 'key', T: '$N', ON: false })).toEqual([
    { a: 3, b: '3', c: 'x3y', key: '$_SERVER $N_2 ${OTHER} $constructor', e: '$N', f: false },
  ]);
});

test('no value changes the structure', () => {
  const nasty = fc.constantFrom(
    '\n',
    ': ',
    '"',
    "'",
    '#',
    '---\n',
    '{',
    '}',
    ',',
    '&a',
    '*a',
    '!!',
    '$&',
    '\\',
    'null',
    '007',
    ' ',
  );
  const yaml = '\n  plain: $V\n  double: "${V}"\n  single: \'$V\'\n  flow: [${V}, b]\n  block: |\n    <$V>\n';
  fc.assert(
    fc.property(fc.array(fc.oneof(nasty, fc.string())), (parts) => {
      const V = parts.join('');
      expect(dataOf(yaml, { V })).toEqual([
        { plain: V, double: V, single: V, flow: [V, 'b'], block: `<${V}>\n` },
      ]);
    }),
    { seed: 5, numRuns: 300 },
  );
});
