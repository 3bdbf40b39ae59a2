import type { Command } from 'commander';
import type { ToolState } from '#bundle';
import { findTool, SlipwayError, toolFolder } from '#core';
import { thisHost, whyNoSandbox } from '#sandbox';
import { openPlan } from '../plan/open-plan.ts';
import { listenForInterrupts, untilInterrupted } from '../terminal/exit.ts';
import { assertAvailable, RELEASES, releasesFor } from '../tools/catalogue.ts';

const STATES: Readonly<Record<ToolState['state'], string>> = {
  cached: 'is in the cache',
  'not-cached': 'is not in the cache',
  'no-download': 'has no download for this machine',
};

export function addTools(program: Command): void {
  const tools = program.command('tools').description('manage the programs that steps need');

  tools
    .command('list', { isDefault: true })
    .description('show where each program is found')
    .option('--plan <file>', 'show the tools that this plan declares instead')
    .action(({ plan }: { plan?: string }) => (plan ? showToolsOf(plan, { fetch: false }) : list()));

  tools
    .command('install')
    .description("put pinned versions in Slipway's cache")
    .argument(
      '[names...]',
      'programs, or "sandbox" for all that a sandbox needs (default: all but helm3, sops and crane)',
    )
    .option('--missing', 'leave out those that are found already')
    .option('--plan <file>', 'fetch the tools that this plan declares instead')
    .action(async (names: string[], { missing, plan }: { missing?: boolean; plan?: string }) => {
      if (plan && names.length > 0) throw new SlipwayError('INVALID_OPTION', 'Give either names or --plan.');
      if (plan) return showToolsOf(plan, { fetch: true });
      const { installRelease } = await import('../tools/install.ts');
      const { signal, exitCode } = listenForInterrupts();
      const wanted = releasesFor(names).filter(
        ({ programs }) => !missing || !Object.keys(programs).every(locate),
      );
      assertAvailable(wanted, thisHost());
      const lack = names.length === 0 && whyNoSandbox(thisHost());
      if (lack) process.stdout.write(`The sandbox's programs are left out. ${lack}.\n`);
      try {
        for (const release of wanted)
          await installRelease(release, signal, (line) => process.stdout.write(`${line}\n`));
      } catch (error) {
        if (!signal.aborted) throw error;
        process.exitCode = exitCode();
      }
    });
}

async function showToolsOf(file: string, how: { fetch: boolean }): Promise<void> {
  const { findPlanTools } = await import('#bundle');
  const { plan, options, output } = await openPlan(file);
  const found = await untilInterrupted((signal) => findPlanTools(plan, { ...options, signal }, how));
  for (const { title, state } of found ?? []) output.write(`${title} ${STATES[state]}\n`);
  if (found?.length === 0) output.write(`"${plan.name}" declares no tool.\n`);
}

function list(): void {
  for (const name of RELEASES.flatMap(({ programs }) => Object.keys(programs))) {
    process.stdout.write(`${name.padEnd(24)} ${locate(name) ?? 'not found'}\n`);
  }
  process.stdout.write(`\n"slipway tools install" puts programs in ${toolFolder()}\n`);
}

function locate(name: string): string | undefined {
  try {
    return findTool(name);
  } catch {
    return undefined;
  }
}
