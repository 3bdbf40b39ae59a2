import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import type { LogEntry, Shell } from 'zx';
import { cacheFolder, SlipwayError, type StepContext, type Tool } from 'slipway/define';
import { lastLines } from '../shared/phrases.ts';

/** A `$` whose commands run in the plan's folder, on the step's cluster, into its log, and end with it. */
export async function bindShell(context: StepContext, tools: readonly Tool[]): Promise<Shell> {
  const { $ } = await import('zx/core');
  const folder = context.makeFolder();
  // A tool may have come from a setting, under any name, and the commands must get that one.
  const paths = tools.map(
    (tool) => [basename(typeof tool === 'string' ? tool : tool.name), context.tool(tool)] as const,
  );
  for (const [name, path] of new Map(paths)) symlinkSync(path, join(folder, name));
  const PATH = [folder, process.env.PATH, join(cacheFolder(), 'bin')].filter(Boolean).join(delimiter);
  const pinned = await context.childEnvironment();

  const start = (command: string, args: readonly string[], options: SpawnOptions): ChildProcess => {
    // An `env` given to one command replaces ours, and must not let it loose on the user's own context.
    const isUnpinned = [undefined, process.env.KUBECONFIG].includes(options.env?.KUBECONFIG);
    // Nor may it lose the step's tools, and get others of their names.
    const own = options.env?.PATH ?? process.env.PATH;
    const path = own?.split(delimiter).includes(folder) ? own : [folder, own].filter(Boolean).join(delimiter);
    // Every user of the machine can read Bash's arguments, and a command may hold a secret.
    const env = {
      ...options.env,
      ...(isUnpinned && pinned),
      PATH: path,
      SLIPWAY_COMMAND: [command, ...args].join(' '),
    };
    const child = spawn('eval "unset SLIPWAY_COMMAND; $SLIPWAY_COMMAND"', [], {
      ...options,
      env,
      detached: true,
    });
    // A command need not read its input, and zx does not listen for the error that follows.
    child.stdin?.on('error', () => {});
    context.supervise(child);
    return child;
  };

  return $({
    shell: context.tool('bash'),
    prefix: 'set -euo pipefail;',
    cwd: context.cwd,
    env: { ...process.env, ...pinned, PATH },
    spawn: start as typeof spawn,
    verbose: true,
    log: lineLogger(context),
  });
}

/** Logs whole lines, so that a secret is never split between two events. A `quiet` command logs nothing. */
function lineLogger(context: StepContext): (entry: LogEntry) => void {
  // zx ends a command's last line for it.
  const unfinished = new Map<string, { decoder: StringDecoder; text: string }>();
  return (entry) => {
    if ((entry.kind !== 'stdout' && entry.kind !== 'stderr') || !entry.verbose) return;
    const key = `${entry.id} ${entry.kind}`;
    const { decoder, text } = unfinished.get(key) ?? { decoder: new StringDecoder(), text: '' };
    const lines = (text + decoder.write(entry.data)).split(/\r?\n/);
    unfinished.set(key, { decoder, text: lines.pop() ?? '' });
    for (const line of lines) context.log(line);
  };
}

export function explainShellError(error: unknown, command: string | undefined): unknown {
  if (!(error instanceof Error) || !('exitCode' in error) || !('stderr' in error)) return error;
  const { exitCode, signal, stderr, stdout } = error as Error &
    Record<'exitCode' | 'signal' | 'stderr' | 'stdout', string | null>;
  const detail = lastLines(stderr || (stdout ?? ''), 10);
  const ending = exitCode === null ? `was ended by ${signal}` : `exited with ${exitCode}`;
  const subject = command ? `\`${command}\`` : 'a command';
  return new SlipwayError('COMMAND_FAILED', `${subject} ${ending}${detail && `: ${detail}`}`);
}
