import { expect, test } from 'vitest';
import { inReverse } from '../src/teardown/in-reverse.ts';

test.for([
  ['a chain', 'a b:a c:b', 'c b:c a:b'],
  ['steps side by side', 'a b', 'a b'],
  ['a diamond', 'a b:a c:a d:bc', 'd c:d b:d a:cb'],
  ['a step that came after one that is gone', 'a:z', 'a'],
  ['a step that names itself, or another twice', 'a:a b:aa', 'b a:b'],
  ['one id in two clusters', 'a a b:a', 'b a:b a:b'],
  ['a cycle', 'a:b b:a', 'a b:a'],
])('%s goes in reverse', ([, installed, removed]) => {
  const stops = installed.split(' ').map((word) => ({ id: word[0], after: word.slice(2).split('') }));
  const words = inReverse(stops).map(
    ({ id, needs }) => `${id}${needs.length > 0 ? ':' : ''}${needs.map((one) => one.id).join('')}`,
  );
  expect(words.join(' ')).toBe(removed);
});
