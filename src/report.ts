import { createWriteStream } from 'node:fs';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf, safePath, SlipwayError, type Plan } from '#core';
import { REPORT_SUMMARY, supportFiles, type Bundled } from '#engine';
import type { StatusOptions } from './inspect.ts';
import { lookAt } from './installed.ts';
import { BUNDLE } from './platform.ts';

/** The options of `report`. */
export interface ReportOptions extends StatusOptions {
  /** The `.tar.gz` to write. It may replace an earlier report, and nothing else. */
  out: string;
}

/** What `report` has found. */
export interface ReportResult {
  readonly healthy: boolean;
  /** What could not be read, and why. */
  readonly gaps: readonly string[];
}

/** Writes an archive of an install as it is now, for whoever supports it. It holds no secret, and changes nothing in the cluster. */
export async function report(plan: Plan<unknown>, { out, ...options }: ReportOptions): Promise<ReportResult> {
  const tar = await import('tar');
  await assertWritable(out);
  const own = await readFile(createRequire(import.meta.url).resolve('slipway/package.json'), 'utf8');
  const about = {
    slipway: (JSON.parse(own) as { version: string }).version,
    bundle: await (options as { [BUNDLE]?: Bundled })[BUNDLE]?.digest?.(),
  };
  return lookAt(plan, options, async (preview) => {
    const { files, healthy, gaps } = await supportFiles(preview, about);
    const { workspace, settings } = preview.session;
    const [cwd, top] = [workspace.makeFolder(), safePath(`${settings.instance}-report`)];
    for (const [path, content] of files) {
      await mkdir(dirname(join(cwd, top, path)), { recursive: true });
      await writeFile(join(cwd, top, path), content);
    }
    const draft = join(dirname(out), `.${basename(out)}.${process.pid}`);
    try {
      await pipeline(
        tar.create({ cwd, gzip: true, portable: true }, [top]),
        createWriteStream(draft, { mode: 0o600 }),
      );
      await rename(draft, out);
    } catch (error) {
      await rm(draft, { force: true });
      throw new SlipwayError('INVALID_OPTION', `The report cannot be written: ${messageOf(error)}`);
    }
    return { healthy, gaps };
  });
}

async function assertWritable(out: unknown): Promise<void> {
  if (typeof out !== 'string' || out === '')
    throw new SlipwayError('INVALID_OPTION', 'Report: option "out" must name the file to write.');
  const look = (path: string) => stat(path).catch(() => undefined);
  if (!(await look(dirname(resolve(out))))?.isDirectory())
    throw new SlipwayError('MISSING_FILE', `The report cannot be written: "${dirname(out)}" is no folder.`);
  const found = await look(out);
  let mayGo = !found || (found.isFile() && found.size === 0);
  const onReadEntry = ({ path }: { path: string }) =>
    void (mayGo ||= path.endsWith(`-report/${REPORT_SUMMARY}`));
  if (!mayGo && found?.isFile()) await (await import('tar')).list({ file: out, onReadEntry }).catch(() => {});
  if (!mayGo)
    throw new SlipwayError('INVALID_OPTION', `"${out}" exists, and is no report. It is left as it is.`);
}
