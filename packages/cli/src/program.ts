import { Command } from 'commander';
import { addBundle } from './commands/bundle.ts';
import { addCache } from './commands/cache.ts';
import { addCompletion } from './commands/completion.ts';
import { addDoctor } from './commands/doctor.ts';
import { addImages } from './commands/images.ts';
import { addImport } from './commands/import.ts';
import { addInit } from './commands/init.ts';
import { addJob } from './commands/job.ts';
import { addList } from './commands/list.ts';
import { addLock } from './commands/lock.ts';
import { PLAN_COMMANDS } from './commands/plan-commands.ts';
import { addRehearse } from './commands/rehearse.ts';
import { addRole } from './commands/role.ts';
import { addTools } from './commands/tools.ts';
import { addTypes } from './commands/types.ts';
import { OWN_MANIFEST, readManifest } from './plan/own-copy.ts';

export function makeProgram(): Command {
  const program = new Command('slipway')
    .description('Install things on Kubernetes from a typed graph of steps.')
    .version(readManifest(OWN_MANIFEST).version)
    .exitOverride();
  for (const add of [
    ...PLAN_COMMANDS,
    addTypes,
    addLock,
    addImages,
    addBundle,
    addJob,
    addRole,
    addList,
    addDoctor,
    addInit,
    addImport,
    addTools,
    addCache,
    addCompletion,
    addRehearse,
  ])
    add(program);
  return program;
}
