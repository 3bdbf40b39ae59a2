// A marketplace's installer: npx jiti market.ts list | install APP [name=value…] | upgrade APP [name=value…] | uninstall APP [--purge]
import { parseArgs } from 'node:util';
import { down, inputs, InstallError, run, status, type Plan } from 'slipway';
import { plainReporter } from 'slipway/reporters';
import blog from './apps/blog.ts';
import shop from './apps/shop.ts';
import wiki from './apps/wiki.ts';

const catalogue = [blog, shop, wiki];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { preset: { type: 'string' }, purge: { type: 'boolean' } },
});
const [command, name, ...pairs] = positionals;
const chosen = catalogue.find((entry) => entry.name === name);

async function stateOf(entry: Plan<unknown>): Promise<string> {
  const state = (await status(entry)).find(({ id }) => id === entry.name)?.state;
  return state === 'absent' ? 'not installed' : String(state);
}

async function list(): Promise<void> {
  for (const entry of catalogue) {
    const names = Object.keys((await inputs(entry)).properties);
    console.log(`${entry.name}  ${await stateOf(entry)}  (inputs: ${names.join(', ')})`);
  }
}

// An upgrade is the same run as an install. Inputs that are not given again come from the record.
async function up(entry: Plan<unknown>): Promise<unknown> {
  if (command === 'upgrade' && (await stateOf(entry)) === 'not installed')
    return refuse(`${entry.name} is not installed.`);
  const given = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2))) as Record<string, string>;
  return run(entry, { inputs: given, preset: flags.preset, prune: true, onEvent: plainReporter() });
}

function refuse(message: string): void {
  console.error(message);
  process.exitCode = 2;
}

try {
  if (command === 'list') await list();
  else if (chosen && (command === 'install' || command === 'upgrade')) await up(chosen);
  else if (chosen && command === 'uninstall')
    await down(chosen, { purge: flags.purge, onEvent: plainReporter() });
  else
    refuse(
      `Usage: market list | install APP | upgrade APP | uninstall APP, of ${catalogue.map((entry) => entry.name).join(', ')}`,
    );
} catch (error) {
  // The reporter has printed it.
  if (!(error instanceof InstallError)) throw error;
  process.exitCode = 1;
}
