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
const outcomes =
  withKind && given.length === 0
    ? await runAll()
    : [await vitest([...WITHOUT_CLUSTER, 'sandbox', ...(withKind ? ['kind'] : [])], given)];

if (!withKind) console.log('The kind suite was LEFT OUT: no container engine answers.');
if (!process.env.SLIPWAY_SHARED)
  console.log('The conformance tests were left out: SLIPWAY_SHARED is not set.');
// The last summary on the screen may be that of a suite that has passed.
const failures = outcomes.filter(({ failed }) => failed);
for (const { command } of failures) console.error(`FAILED: ${command}`);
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
function vitest(suites, args = [], stdio = 'inherit') {
  const projects = suites.map((suite) => `--project=${suite}`);
  return execa('vitest', ['run', ...projects, ...args], {
    preferLocal: true,
    stdio,
    all: true,
    reject: false,
  });
}
