import { expect, test } from 'vitest';
import { afterUndo, beforeUndo } from '../src/teardown/undo.ts';

const FORGOTTEN = { memo: undefined, undo: undefined, resultStands: undefined };
const KEPT = { hasKept: true, hasReadPurge: true };

test.for([
  ['keeps its data', {}, KEPT, { resultStands: true }],
  ['keeps it again', { resultStands: true }, KEPT, { resultStands: true }],
  ['keeps it, after a purge that was killed', { resultStands: false }, KEPT, { resultStands: false }],
  ['keeps it, while its objects go', { hasResources: true }, KEPT, { resultStands: false }],
  ['only asks for purge', {}, { hasKept: false, hasReadPurge: true }, { resultStands: false }],
  ['does neither', { resultStands: true }, { hasKept: false, hasReadPurge: false }, FORGOTTEN],
  ['keeps it in spite of purge', { purge: true }, KEPT, FORGOTTEN],
  ['is not there', {}, undefined, FORGOTTEN],
])('an undo that %s', ([, { resultStands, purge = false, hasResources = false }, call, change]) => {
  const begun = beforeUndo({ undo: true, resultStands }, { purge, hasResources });
  expect(afterUndo(begun, call, purge)).toStrictEqual(change);
});

test('a result stands no longer once a purge has begun', () => {
  expect(beforeUndo({ undo: true, resultStands: true }, { purge: true, hasResources: false })).toEqual({
    resultStands: false,
  });
});
