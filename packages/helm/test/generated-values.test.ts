import { expect, test } from 'vitest';
import { configMap } from '../../../test/support/objects.ts';
import { generatedIn, mayRegenerate } from '../src/generated/generated-values.ts';

const renderingWith = (value, name = 'a', metadata = {}) => ({
  objects: [configMap(name, { value }, metadata)],
  notes: '',
});

test.each([
  ['a random word', renderingWith('kq3x'), renderingWith('p0zm'), ['data.value']],
  ['a fixed word', renderingWith('same'), renderingWith('same'), []],
  ['the time', renderingWith('at 10:00:01.5 m=+0.25'), renderingWith('at 10:00:02.25 m=+0.5'), []],
  ['a Unix time', renderingWith('1798675200'), renderingWith('1798675201'), []],
  ['an object with a random name', renderingWith('same', 'job-kq3x'), renderingWith('same', 'job-p0zm'), []],
  [
    'an annotation that rolls the pods',
    renderingWith('same', 'a', { annotations: { roll: 'kq3x' } }),
    renderingWith('same', 'a', { annotations: { roll: 'p0zm' } }),
    [],
  ],
])('of %s, two renderings show what is generated', (_name, one, another, paths) => {
  expect(generatedIn(one, another).map(({ field }) => field.path)).toEqual(paths);
});

test.each([
  ['old', {}, false],
  ['given', { app: { word: 'given' } }, false],
  ['other', { app: { word: 'given' } }, true],
])('a field that becomes %j with the values %j needs a second rendering: %s', (value, values, expected) => {
  expect(mayRegenerate(renderingWith(value), renderingWith('old').objects, values)).toBe(expected);
});
