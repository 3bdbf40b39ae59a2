// Usage: dockerignore FILE, where that is patternmatcher_test.go of moby/patternmatcher. Runs the cases in its tables.
import { readFileSync } from 'node:fs';
import { SlipwayError } from 'slipway';
import { fateOf } from '../test/support/ignored.ts';

/** One or several patterns, a path, whether it matches, and perhaps an error. */
const ROW = /^\s*\{(?:\[\]string\{)?(".*?")\}?, ("[^"]*"), (true|false)(?:, ([\w.]+))?\},/gm;

const [file] = process.argv.slice(2);
if (!file) throw new Error('Usage: dockerignore FILE');

const cases = [...readFileSync(file, 'utf8').matchAll(ROW)]
  .map(([, patterns, path = '', matches, error = 'nil']) => ({
    patterns: JSON.parse(`[${patterns}]`) as string[],
    path: JSON.parse(path) as string,
    expected: error !== 'nil' ? 'refused' : matches === 'true' ? 'ignored' : 'sent',
  }))
  // The context itself is never judged.
  .filter(({ path }) => path !== '/');
const wrong = cases.filter(({ patterns, path, expected }) => answerTo(patterns, path) !== expected);

if (wrong.length > 0) console.table(wrong);
console.log(`${cases.length - wrong.length} of ${cases.length} cases have that project's answer`);
process.exitCode = cases.length > 0 && wrong.length === 0 ? 0 : 1;

function answerTo(patterns: readonly string[], path: string): string {
  try {
    return fateOf(patterns, path);
  } catch (error) {
    if (error instanceof SlipwayError) return 'refused';
    throw error;
  }
}
