import type { Command } from 'commander';
import { count } from '#core';
import { collect } from '../inputs/gather.ts';
import { printable } from '../reporters/printable.ts';
import { listenForInterrupts } from '../terminal/exit.ts';
import type { HelmfileFlags } from '../import/helmfile.ts';

export function addImport(program: Command): void {
  program
    .command('import')
    .description("print a plan that takes a helmfile's releases over")
    .argument('<helmfile>', 'a helmfile, or a folder such as helmfile.d')
    .option('-e, --environment <name>', "helmfile's environment (default: default)")
    .option('-l, --selector <labels>', 'just the releases with these labels (repeatable)', collect)
    .option('-n, --namespace <name>', 'the namespace that you give helmfile')
    .option('--state-values-file <file>', 'as for helmfile (repeatable)', collect)
    .option('--state-values-set <name=value>', 'as for helmfile (repeatable)', collect)
    .action(async (path: string, flags: HelmfileFlags) => {
      const { importHelmfile } = await import('../import/import-helmfile.ts');
      const { signal, exitCode } = listenForInterrupts();
      const warn = (message: string) => process.stderr.write(`${printable(message)}\n`);
      try {
        const { code, releases, todos, off } = await importHelmfile(path, flags, { signal, warn });
        process.stdout.write(code);
        warn(
          `Imported ${count(releases, 'release')}.${todos > 0 ? ` Read the plan's ${count(todos, 'TODO')}.` : ''}`,
        );
        if (off.length > 0)
          warn(
            `These steps are off until their TODOs are done: ${off.join(', ')}. If the install has one of them already, "up" removes it.`,
          );
      } catch (error) {
        if (!signal.aborted) throw error;
        process.exitCode = exitCode();
      }
    });
}
