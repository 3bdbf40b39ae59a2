import { stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { actionsOf, count, SlipwayError, type Plan } from '#core';
import { thisHost } from '#sandbox';
import { isBundle } from '../plan/bundle-file.ts';
import { withSourceFlags, withSurveyFlags, type PlanFlags } from '../plan/flags.ts';
import { openPlan } from '../plan/open-plan.ts';
import { OWN_MANIFEST, readManifest } from '../plan/own-copy.ts';
import { oneLine } from '../reporters/printable.ts';
import { untilInterrupted } from '../terminal/exit.ts';
import { OTHER_BUNDLE_COMMANDS, PLAN_COMMANDS } from './plan-commands.ts';

interface BundleFlags extends PlanFlags {
  readonly out: string;
  readonly images?: boolean;
  readonly platform?: string;
  readonly imagePlatform?: string[];
  readonly validate?: boolean;
}

const PLATFORMS = ['linux-amd64', 'linux-arm64', 'darwin-amd64', 'darwin-arm64'];
const SOURCE_TYPES = ['tool', 'chart', 'url', 'kustomization'];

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
    .addOption(
      new Option(
        '--image-platform <os/arch,…>',
        "the platforms of the cluster's nodes (default: that of the file, or linux/amd64 for macOS)",
      )
        .argParser(parseImagePlatforms)
        .implies({ images: true }),
    )
    .option('--no-validate', 'go on although a value or a variable looks misspelt')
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
      assertOwnNames(plan);
      const [platform, { progress, say }] = [{ os, arch }, statusLine()];
      // The cluster is seldom on the Mac that runs the file.
      const { imagePlatform = [`linux/${os === 'linux' ? arch : 'amd64'}`] } = flags;

      const made = await untilInterrupted((signal) =>
        makeBundle({
          plan,
          file,
          options: { ...options, cwd: resolve(options.cwd ?? '.'), signal },
          out: resolve(flags.out),
          platform,
          imagePlatforms: flags.images ? imagePlatform : [],
          runsHere: flags.platform === undefined,
          checksSpelling: flags.validate !== false,
          planCommand: [
            process.execPath,
            join(dirname(OWN_MANIFEST), readManifest(OWN_MANIFEST).bin.slipway),
            'rehearse',
            file,
          ],
          provide: (names) => programsFor(names, { platform, mayBeLocal: !flags.platform, signal, say }),
          progress,
          warn: (id, message) => say(`${id}: ${message}`),
        }),
      ).finally(() => progress(''));
      if (!made) return;
      const { needs, contents, images } = made.manifest;
      const sources = contents.filter(({ type }) => SOURCE_TYPES.includes(type));
      const held = `${count(sources.length, 'source')} and ${count(images?.images.length ?? 0, 'image')}${images ? ` for ${images.platforms.join(' and ')}` : ''}`;
      output.write(
        `Wrote ${oneLine(flags.out)} for ${os}-${arch}, with ${held}: ${toMiB(made.size)} MiB, sha256:${made.sha256}\n`,
      );
      if (needs.length > 0)
        output.write(`${oneLine(`The machine that runs it needs: ${needs.join(', ')}.`)}\n`);
    });
}

function parseImagePlatforms(value: string, earlier: string[] = []): string[] {
  const platforms = value.split(',').map((one) => one.trim());
  if (platforms.every((one) => /^linux\/[a-z\d]+(\/v\d+)?$/.test(one)))
    return [...new Set([...earlier, ...platforms])];
  throw new InvalidArgumentError('Write platforms such as linux/amd64,linux/arm64.');
}

/** An action is a command of the bundle. */
function assertOwnNames(plan: Plan): void {
  const program = new Command();
  for (const add of PLAN_COMMANDS) add(program);
  const taken = [...program.commands.map((one) => one.name()), ...OTHER_BUNDLE_COMMANDS];
  const name = Object.keys(actionsOf(plan)).find((one) => taken.includes(one));
  if (name)
    throw new SlipwayError('INVALID_PLAN', `A bundle has a command "${name}". Give the action another name.`);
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
