import { readFile } from 'node:fs/promises';
import { posix, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { constants, gunzipSync } from 'node:zlib';
import { download, fileError, type RemoteSource } from '#kube';
import { isOn, parseFlags, valueOf, type Flag } from '../program/args.ts';
import type { Host } from '../program/host.ts';
import { needsProvenance, verifyChart, type Provenance } from './provenance.ts';
import { gunzip, LARGEST_CHART_BYTES } from './unpack.ts';

/** Fetches a chart at a URL as Helm would. Helm itself would need the URL in its argv, and it may hold a token. */
export async function downloadChart(
  source: Extract<RemoteSource, { type: 'url' }>,
  host: Host,
): Promise<{ bytes: Buffer; provenance?: Provenance }> {
  const tls = await tlsOf(parseFlags(source.args), host.cwd);
  const request = { signal: host.signal, credentials: source.credentials, tls, isArchive: true };
  const bytes = withOneLayer(await download(source.url, request));
  if (!needsProvenance(source)) return { bytes };

  const text = String(await download(source.url.replace(/(?=[?#])|$/, '.prov'), request));
  const provenance = { name: posix.basename(unescape(new URL(source.url).pathname)), text };
  await verifyChart(bytes, provenance, source, host);
  return { bytes, provenance };
}

async function tlsOf(flags: readonly Flag[], cwd: string) {
  const read = async (wanted: string) => {
    const flag = flags.findLast(({ name }) => name === wanted);
    const file = flag && valueOf(flag);
    if (!file) return undefined;
    return readFile(resolve(cwd, file)).catch((error: unknown) => {
      throw fileError(error, resolve(cwd, file), file);
    });
  };
  const [ca, cert, key] = await Promise.all(['--ca-file', '--cert-file', '--key-file'].map(read));
  return { ca, ...(cert && key && { cert, key }), isInsecure: isOn('--insecure-skip-tls-verify', flags) };
}

/** Some servers compress an archive once more, whatever they were asked for. */
function withOneLayer(bytes: Buffer): Buffer {
  try {
    const start = gunzipSync(bytes.subarray(0, 1024), { finishFlush: constants.Z_SYNC_FLUSH });
    return start.toString('hex', 0, 2) === '1f8b' ? gunzip(bytes, LARGEST_CHART_BYTES) : bytes;
  } catch {
    // What is wrong with it is said when it is rendered.
    return bytes;
  }
}
