import { expect, test } from 'vitest';
import { fateOf } from '../../../test/support/ignored.ts';
import { judge, mayHoldSent, parseIgnoreList, ROOT } from '../src/image/ignore-list.ts';

test.each([
  [['*', '!app/(shop)'], 'app/(shop)/page.tsx', 'sent'],
  [['*', '!app/(shop)'], 'app/shop/page.tsx', 'ignored'],
  [['app/(old)/*.tsx'], 'app/old/page.tsx', 'sent'],
  [['c++/*'], 'c++/main.cc', 'ignored'],
  [['c+'], 'cc', 'sent'],
  [['a|b'], 'b', 'sent'],
  [['a|b'], 'a|b', 'ignored'],
  [['*', '!a|b*'], 'b', 'sent'],
  [['*', '!a|b*'], 'c', 'ignored'],
  [['*.{js,map}'], 'app.js', 'sent'],
  [['x{2}'], 'x{2}', 'ignored'],
  [['$id.*'], '$id.tsx', 'ignored'],
  [['^a'], '^a', 'ignored'],
  [['app/[id]'], 'app/[id]/page.tsx', 'sent'],
  [[String.raw`app/\[id\]`], 'app/[id]/page.tsx', 'ignored'],
  [['app/[[]id]'], 'app/[id]/page.tsx', 'ignored'],
  [['[!a]'], 'b', 'sent'],
  [['**.log'], 'deep/down/debug.log', 'ignored'],
  [['*.log'], 'deep/debug.log', 'sent'],
  [['?'], '😀', 'ignored'],
  [['./a/../b//c/'], 'b/c/d', 'ignored'],
  [['*', '! /src \r'], 'src/a', 'sent'],
  [['*', '/!src'], 'src/a', 'sent'],
  [['#a'], '#a', 'sent'],
  [[' #a'], '#a', 'ignored'],
  [['.'], 'a', 'sent'],
  [['*', '!**/*.go'], 'a/b/main.go', 'sent'],
  [['*', '!*/*/main.go'], 'a/b/main.go', 'sent'],
  // Docker's walk forgets that the third line has matched the folder.
  [['a', '!a/b', 'a'], 'a/b', 'sent'],
  // The engines read these as regular expressions, so the file counts in either case.
  [[String.raw`\d`], 'd', 'sent'],
  [['*', '!x{2}*'], 'xx', 'sent'],
  [['*', '![[:digit:]]'], '1', 'sent'],
])('for Docker, with %j, %s is %s', (lines, path, fate) => {
  expect(fateOf(lines, path)).toBe(fate);
});

test.each([
  [['app/(shop)'], 'app/(shop)/page.tsx', 'sent'],
  [['app/(shop)'], 'app/shop/page.tsx', 'ignored'],
  [[String.raw`app/\(shop\)`], 'app/(shop)/page.tsx', 'ignored'],
  [['*', '!(a|b)/c'], 'b/c', 'sent'],
  [['**.log'], 'debug.log', 'sent'],
  [['\ufeffa'], 'a', 'sent'],
])('for Podman, with %j, %s is %s', (lines, path, fate) => {
  expect(fateOf(lines, path, 'podman')).toBe(fate);
});

test.each([
  ['!', 'no pattern follows the "!"'],
  ['a[b', 'a "[" starts no valid class of characters'],
  ['[z-a]', 'a range of characters runs backwards'],
  ['a\\', 'it ends in a backslash'],
])('the line %j is refused', (line, why) => {
  expect(() => fateOf(['# first', line], 'a')).toThrow(`line 2 of .dockerignore is no pattern: ${why}.`);
});

test.each([
  ['!README.md', false],
  ['!*.md', false],
  ['!src/**/keep', false],
  ['!node_modules/own', true],
  ['!**/keep', true],
])('whether an ignored node_modules is opened for %s', (exception, isOpened) => {
  const patterns = parseIgnoreList(`node_modules\n${exception}`, 'docker', '.dockerignore');
  expect(mayHoldSent(patterns, 'node_modules', judge(patterns, 'node_modules', ROOT))).toBe(isOpened);
});
