import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { engineAnswers, slipway } from './machine.js';

await slipway(['tools', 'install', 'helm', 'helm3', 'kind', 'kubectl', 'sandbox']);

const withKind = await engineAnswers();
if (!withKind && process.env.SLIPWAY_REQUIRE_ALL) {
  console.error('The kind suite is required, but no container engine answers.');
  process.exit(1);
}

const WITHOUT_CLUSTER = ['unit', 'programs', 'types'];
const given = process.argv.slice(2);
const reports = mkdtempSync(join(tmpdir(), 'slipway-reports-'));
process.on('exit', () => rmSync(reports, { recursive: true, force: true }));
const outcomes =
  withKind && given.length === 0
    ? await runAll()
    : [await vitest([...WITHOUT_CLUSTER, 'sandbox', ...(withKind ? ['kind'] : [])], given)];

if (!withKind) console.log('The kind suite was LEFT OUT: no container engine answers.');
if (!process.env.SLIPWAY_SHARED)
  console.log('The conformance tests were left out: SLIPWAY_SHARED is not set.');
// The last summary on the screen may be that of a suite that has passed.
const failures = outcomes.filter(({ failed }) => failed);
for (const { suites, report } of failures) {
  console.error(`FAILED: ${suites.join(', ')}`);
  for (const line of failedTestsIn(report)) console.error(`  ${line}`);
}
process.exitCode = failures.length > 0 ? 1 : 0;

/**
 * The kind suite mostly waits, so the suites that need no cluster run beside it, a file at a time. The sandbox
 * suite has a vitest of its own, since one vitest keeps every suite's cluster running from its start to its end.
 */
async function runAll() {
  const beside = vitest(WITHOUT_CLUSTER, ['--maxWorkers=1'], 'pipe').then((outcome) => {
    console.log(outcome.all);
    return outcome;
  });
  return [await vitest(['kind']), await beside, await vitest(['sandbox'])];
}

/**
 * @param {string[]} suites
 * @param {string[]} args
 * @param {'inherit' | 'pipe'} stdio
 */
async function vitest(suites, args = [], stdio = 'inherit') {
  const projects = suites.map((suite) => `--project=${suite}`);
  const report = join(reports, `${suites.join('-')}.json`);
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  const { failed, all } = await execa('vitest', ['run', ...projects, ...reporters, ...args], {
    preferLocal: true,
    stdio,
    all: true,
    reject: false,
  });
  return { suites, report, failed, all };
}

/**
 * One line for each test or file that has failed, with the start of its error.
 * @param {string} report
 */
function failedTestsIn(report) {
  // A vitest that fails in its set-up writes no report.
  if (!existsSync(report)) return [];
  /** @type {import('vitest/node').JsonTestResults} */
  const { testResults } = JSON.parse(readFileSync(report, 'utf8'));
  return testResults.flatMap(({ name, message, assertionResults }) => {
    const file = relative('.', name);
    const ofTests = assertionResults.flatMap(({ fullName, failureMessages }) =>
      (failureMessages ?? []).map((error) => `${file} > ${fullName}: ${error}`),
    );
    return [...(message ? [`${file}: ${message}`] : []), ...ofTests].map((failure) =>
      failure
        .replace(/\n +at [^]*/, '')
        .replaceAll(/\s+/g, ' ')
        .slice(0, 600),
    );
  });
}
