import { expect, test } from 'vitest';
import { findMisspeltVariables } from '../src/manifests/misspelt-variables.ts';
import { variablesUsedIn } from '../src/manifests/variables.ts';

const slipsIn = (texts, variables) =>
  findMisspeltVariables(
    [{ content: texts, source: 'a.yaml', usedVariables: variablesUsedIn(texts.join('\n'), variables) }],
    variables,
  );

test.each([
  [['${PASSWORD}'], 'PASSWROD', '${PASSWORD}'],
  [['db://app:$PASSWORD@db'], 'PASWORD', '$PASSWORD'],
  [['USER=app\nPASSWORD=${PASSWORD}'], 'PASSWROD', '${PASSWORD}'],
  [['${DB_HOST}'], 'dbHost', '${DB_HOST}'],
  [['${password}'], 'PASSWORD', '${password}'],
  [['${PASSWORD}', '${PASSWROD}'], 'PASSWORD', '${PASSWROD}'],
])('%j with the variable %s is refused', (texts, name, reference) => {
  expect(slipsIn(texts, { [name]: 'x' })).toEqual([
    `a.yaml has ${reference}, but the variable is named "${name}".`,
  ]);
});

test.each([
  ['a variable that is only unused', ['${HOME}'], { PASSWORD: 'x' }],
  ['a name beside a variable that is used', ['${HOST}', '${HOSTS}'], { HOST: 'x' }],
  ['another digit', ['${HOST2}'], { HOST1: 'x' }],
  ["a program's own variable", ['proxy_set_header Host $host;'], { HOST: 'x' }],
  ['a name that a script sets', ['PORTS="1 2"\necho $PORTS'], { PORT: 'x' }],
  ["a name in a container's environment", ['PORTS', 'other', 'serve $PORTS'], { PORT: 'x' }],
  ['a reference in a value', ['echo $TOKENS'], { TOKEN: 'x', SCRIPT: 'echo $TOKENS' }],
])('%s is no slip', (_case, texts, variables) => {
  expect(slipsIn(texts, variables)).toEqual([]);
});
