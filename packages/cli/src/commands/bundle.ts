import { stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { count, SlipwayError } from '#core';
import { thisHost } from '#sandbox';
import { isBundle } from '../plan/bundle-file.ts';
import { withSourceFlags, withSurveyFlags, type PlanFlags } from '../plan/flags.ts';
import { openPlan } from '../plan/open-plan.ts';
import { oneLine } from '../reporters/printable.ts';
import { untilInterrupted } from '../terminal/exit.ts';

interface BundleFlags extends PlanFlags {
  readonly out: string;
  readonly images?: boolean;
  readonly platform?: string;
}

const PLATFORMS = ['linux-amd64', 'linux-arm64', 'darwin-amd64', 'darwin-arm64'];

export function addBundle(program: Command): void {
  withSourceFlags(
    withSurveyFlags(
      program.command('bundle').description('write a plan as one file that needs no Node, Helm or network'),
    ),
  )
    .requiredOption('-o, --out <file>', 'the file to write')
    .option('--images', 'pack the images too')
    .addOption(
      new Option(
        '--platform <os-arch>',
        "take Node and the tools from their makers (default: this machine's)",
      ).choices(PLATFORMS),
    )
    .action(async (file: string, flags: BundleFlags) => {
      const [{ makeBundle, toMiB }, { programsFor }] = await Promise.all([
        import('#bundle'),
        import('../tools/for-bundle.ts'),
      ]);
      const [os = '', arch = ''] = flags.platform?.split('-') ?? [thisHost().os, thisHost().arch];
      if (!PLATFORMS.includes(`${os}-${arch}`))
        throw new SlipwayError('INVALID_OPTION', `No bundle runs on ${os}-${arch}. Pass --platform.`);
      await assertWritable(flags.out);
      const { plan, options, output } = await openPlan(file, flags);
      const [platform, withImages, { progress, say }] = [{ os, arch }, flags.images === true, statusLine()];

      const made = await untilInterrupted((signal) =>
        makeBundle({
          plan,
          file,
          options: { ...options, cwd: resolve(options.cwd ?? '.'), signal },
          out: resolve(flags.out),
          platform,
          withImages,
          provide: (names) => programsFor(names, { platform, mayBeLocal: !flags.platform, signal, say }),
          progress,
          warn: (id, message) => say(`${id}: ${message}`),
        }),
      ).finally(() => progress(''));
      if (!made) return;
      const { needs, lock, images } = made.manifest;
      const held = `${count(lock.sources.length, 'source')} and ${count(images?.images.length ?? 0, 'image')}`;
      output.write(
        `Wrote ${oneLine(flags.out)} for ${os}-${arch}, with ${held}: ${toMiB(made.size)} MiB, sha256:${made.sha256}\n`,
      );
      if (needs.length > 0)
        output.write(`${oneLine(`The machine that runs it needs: ${needs.join(', ')}.`)}\n`);
    });
}

async function assertWritable(out: string): Promise<void> {
  const look = (path: string) => stat(path).catch(() => undefined);
  if (!(await look(dirname(out)))?.isDirectory())
    throw new SlipwayError('MISSING_FILE', `--out is in "${dirname(out)}", which is no folder.`);
  const found = await look(out);
  const isEmptyFile = found?.isFile() && found.size === 0;
  if (found && !isEmptyFile && !isBundle(out))
    throw new SlipwayError(
      'INVALID_OPTION',
      `--out is "${out}", which exists and is no bundle. It is left as it is.`,
    );
}

/** On a terminal, each line of progress takes the place of the last. */
function statusLine() {
  const { stderr } = process;
  const clear = stderr.isTTY ? '\r\u001B[K' : '';
  const say = (line: string) => void stderr.write(`${clear}${oneLine(line)}\n`);
  const progress = (line: string) => {
    if (stderr.isTTY) stderr.write(clear + oneLine(line).slice(0, stderr.columns - 1));
    else if (line) say(line);
  };
  return { progress, say };
}
