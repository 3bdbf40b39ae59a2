import { basename } from 'node:path';
import { Command } from 'commander';
import type { OpenBundle } from '#bundle';
import { SlipwayError } from '#core';
import { run } from '#sdk';
import { conductAction } from '../commands/do.ts';
import { addDoctor } from '../commands/doctor.ts';
import { addJob } from '../commands/job.ts';
import { PLAN_COMMANDS } from '../commands/plan-commands.ts';
import { addRehearse } from '../commands/rehearse.ts';
import { addRole } from '../commands/role.ts';
import { conductCommand, withRunFlags, type RunFlags } from '../plan/conduct.ts';
import type { PlanSource } from '../plan/load-plan.ts';
import { oneLine } from '../reporters/printable.ts';
import { addContents } from './contents.ts';
import { configureHelp, describeActionInputs, planArgumentOf } from './help.ts';
import { withRegistryFlags, withRegistryPassword } from './registry-flags.ts';

const WITH_REGISTRY = ['up', 'diff', 'status', 'render', 'role', 'job', 'push'];

/** Slipway's own commands and the plan's actions, with the plan in place of their first argument. `file` is how the user runs it. */
export function makeBundledProgram(bundle: OpenBundle, file: string): Command {
  const { name, version, images, actions } = bundle.manifest;
  const program = new Command(name)
    .version(
      version ?? `${name} has no version`,
      '-V, --version',
      'print the version that this file installs',
    )
    .configureOutput({
      outputError: (text, write) => write(text.replace(/ Expected \d+ arguments? but got.*/, '')),
    })
    .exitOverride();
  configureHelp(program, bundle, file);
  for (const add of [...PLAN_COMMANDS, addRole, addRehearse]) add(program);
  addDoctor(program, bundle.load);
  addJob(program, basename(file));
  addPush(program, bundle);
  addContents(program, bundle);
  for (const command of program.commands)
    if (WITH_REGISTRY.includes(command.name())) withRegistryFlags(command, images !== undefined);
  program.commands
    .find((one) => one.name() === 'job')
    ?.hook('preAction', (job) => assertHasRegistry(job, bundle));

  program.commandsGroup('Actions:');
  for (const [action, { description, inputs }] of Object.entries(actions)) {
    const command = withRunFlags(program.command(action).description(oneLine(description)))
      .addHelpText('after', describeActionInputs(`${file} ${action}`, inputs))
      .action((plan: PlanSource, flags: RunFlags) => conductAction(plan, action, flags));
    if (images) withRegistryPassword(command);
  }
  for (const command of program.commands)
    planArgumentOf(command)?.argParser(() =>
      command.name() === 'rehearse' ? bundle.loadAsWritten : bundle.load,
    );
  return program;
}

export function withPlanArgument(program: Command, args: readonly string[]): readonly string[] {
  const command = program.commands.find((one) => one.name() === args[0]);
  return command && planArgumentOf(command) ? args.toSpliced(1, 0, program.name()) : args;
}

function addPush(program: Command, { manifest, loadPush }: OpenBundle): void {
  program
    .command('push', { hidden: manifest.images === undefined })
    .description('push the images to a registry, and change no cluster')
    .option('--json', 'print one event a line, and the result last')
    .option('--plain', 'print plain lines on a terminal too')
    .action((flags: RunFlags & { registry?: string }) => {
      if (flags.registry === undefined && manifest.images)
        throw new SlipwayError('INVALID_OPTION', 'Pass --registry HOST[/PATH] to say where the images go.');
      return conductCommand(loadPush, flags, run);
    });
}

function assertHasRegistry(job: Command, { manifest }: OpenBundle): void {
  const { registry, down } = job.opts<{ registry?: string; down?: boolean }>();
  if (registry === undefined && manifest.images && !down)
    throw new SlipwayError('INVALID_OPTION', 'A Job cannot load images into nodes. Pass --registry.');
}
