import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { indexFor, withOrigin } from '../src/chart/repository-index.ts';

const entry = (name, more = '') =>
  `  ${name}:\n  - name: ${name}\n    version: 2.0.0\n${more}  - name: ${name}\n    version: 1.0.0\n`;
const indexOf = (...entries) => `apiVersion: v1\nentries:\n${entries.join('')}generated: "2026-01-01"\n`;

test.each(['web', 'web-app', 'zoo'])('an index is cut down to all the versions of %s', (chart) => {
  const index = indexOf(
    entry('web-app', '    description: |\n      One.\n\n      web:\n'),
    entry('web'),
    entry('zoo'),
  );
  expect(parse(indexFor(chart, index)).entries).toEqual({ [chart]: parse(index).entries[chart] });
});

test.each([
  ['lacks the chart', indexOf(entry('other'))],
  ['is JSON', JSON.stringify(parse(indexOf(entry('web'))))],
  ['has an alias', indexOf(entry('a', '    urls: &urls [x]\n'), entry('web', '    urls: *urls\n'))],
])('an index that %s stays whole', (_why, index) => {
  expect(indexFor('web', index)).toBe(index);
});

test.each([
  ['https://a.example:443/charts', 'https://a.example/x.tgz', 'https://a.example:443/x.tgz'],
  ['https://a.example/charts', 'https://A.example:443/x.tgz', 'https://a.example/x.tgz'],
  ['https://t0ken:@a.example', 'https://a.example:443/x.tgz', 'https://t0ken:@a.example/x.tgz'],
  ['https://t0ken:@a.example', 'https://a.example:8443/x.tgz', 'https://a.example:8443/x.tgz'],
  ['https://t0ken:@a.example', 'http://a.example:443/x.tgz', 'http://a.example:443/x.tgz'],
  ['https://t0ken:@a.example', 'https://a.example.org/x.tgz', 'https://a.example.org/x.tgz'],
  ['s3://bucket', 'https://a.example/x.tgz', 'https://a.example/x.tgz'],
])('in the index of %s, %s becomes %s', (repo, listed, written) => {
  expect(withOrigin(repo, `urls:\n- ${listed}\n`)).toBe(`urls:\n- ${written}\n`);
});
