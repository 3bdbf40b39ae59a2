import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf, SlipwayError } from '#core';
import type { RemoteSource } from '#kube';
import { isOn, parseFlags } from '../program/args.ts';
import { runHelm } from '../program/helm.ts';
import type { Host } from '../program/host.ts';

/** A chart's `.prov` file. */
export interface Provenance {
  /** The archive's file name, which is part of what has been signed. */
  readonly name: string;
  readonly text: string;
}

type Args = readonly string[] | undefined;

/** Whether the source is a chart with `--verify`. */
export function needsProvenance(source: RemoteSource): boolean {
  return 'args' in source && isOn('--verify', parseFlags(source.args));
}

/** Has Helm check the signature against today's keyring. It needs no network. */
export async function verifyChart(
  bytes: Buffer,
  { name, text }: Provenance,
  source: RemoteSource,
  host: Host,
): Promise<void> {
  const archive = join(host.makeFolder(), basename(name));
  await Promise.all([writeFile(archive, bytes), writeFile(`${archive}.prov`, text)]);
  await verifyArchive(archive, 'args' in source ? source.args : undefined, host);
}

/** The `.prov` file lies beside the archive. */
export async function verifyArchive(path: string, args: Args, host: Host): Promise<void> {
  const keyring = parseFlags(args).flatMap(({ name, words }) => (name === '--keyring' ? words : []));
  await runHelm(host, ['verify', path, ...keyring]).catch((error: unknown) => {
    host.signal.throwIfAborted();
    throw new SlipwayError(
      'DOWNLOAD_FAILED',
      `the chart "${basename(path)}" fails --verify: ${messageOf(error)}`,
    );
  });
}
