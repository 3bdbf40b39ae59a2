// A marketplace's installer: npx jiti market.ts list | install APP [name=value…] | upgrade APP [name=value…] | uninstall APP [--purge]
import { parseArgs } from 'node:util';
import { down, inputs, InstallError, run, status } from 'slipway';
import { plainReporter } from 'slipway/reporters';
import { catalogue } from './catalogue.ts';

type Entry = (typeof catalogue)[number];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { preset: { type: 'string' }, purge: { type: 'boolean' } },
});
const [command, name, ...pairs] = positionals;
const chosen = catalogue.find((entry) => entry.name === name);

async function stateOf({ plan, cwd }: Entry): Promise<string> {
  const states = (await status(plan, { cwd })).map(({ state }) => state);
  if (states.includes('absent')) return 'not installed';
  return states.find((state) => state !== 'ready' && state !== 'skipped') ?? 'ready';
}

async function list(): Promise<void> {
  for (const entry of catalogue) {
    const names = Object.keys((await inputs(entry.plan)).properties);
    console.log(`${entry.name}  ${await stateOf(entry)}  (inputs: ${names.join(', ')})`);
  }
}

// An upgrade is the same run as an install. Inputs that are not given again come from the record.
async function up(entry: Entry): Promise<unknown> {
  if (command === 'upgrade' && (await stateOf(entry)) === 'not installed')
    return refuse(`${entry.name} is not installed.`);
  const given = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2))) as Record<string, string>;
  return run(entry.plan, {
    cwd: entry.cwd,
    inputs: given,
    preset: flags.preset,
    prune: true,
    onEvent: plainReporter(),
  });
}

function refuse(message: string): void {
  console.error(message);
  process.exitCode = 2;
}

try {
  if (command === 'list') await list();
  else if (chosen && (command === 'install' || command === 'upgrade')) await up(chosen);
  else if (chosen && command === 'uninstall')
    await down(chosen.plan, { cwd: chosen.cwd, purge: flags.purge, onEvent: plainReporter() });
  else
    refuse(
      `Usage: market list | install APP | upgrade APP | uninstall APP, of ${catalogue.map((entry) => entry.name).join(', ')}`,
    );
} catch (error) {
  // The reporter has printed it.
  if (!(error instanceof InstallError)) throw error;
  process.exitCode = 1;
}
