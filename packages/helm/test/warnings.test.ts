import { expect, test } from 'vitest';
import { warningIn } from '../src/program/warnings.ts';

test.each([
  ['WARNING: This chart is deprecated', 'This chart is deprecated'],
  ['level=WARN msg="this chart is deprecated"', 'this chart is deprecated'],
  [
    'coalesce.go:289: warning: destination for demo.db is a table. Ignoring non-table value (hunter2)',
    'destination for demo.db is a table. Ignoring non-table value',
  ],
  [
    'level=INFO msg="warning: cannot overwrite table with non table for demo.db (map[password:hunter2])"',
    'cannot overwrite table with non table for demo.db',
  ],
  ['level=WARN msg="upgrade failed" name=app error="connection reset by peer"', undefined],
  ['Error: INSTALLATION FAILED: execution error at (demo/templates/a.yaml:1:3): warning: no host', undefined],
])('%s', (line, warning) => {
  expect(warningIn(line)).toBe(warning);
});
