import { gunzipSync } from 'node:zlib';
import { SlipwayError, systemCodeOf } from '#core';

export type Files = (readonly [name: string, content: Buffer])[];

/** Helm's own limit. Slipway counts the subcharts' archives towards it too. */
export const LARGEST_CHART_BYTES = 100 * 2 ** 20;

const COMPRESSED = /^(1f8b|28b52ffd)/;

export class ChartSizeError extends SlipwayError {
  constructor() {
    super(
      'INVALID_MANIFEST',
      `the chart is larger than ${LARGEST_CHART_BYTES / 2 ** 20} MiB once unpacked. List the files that no template needs in its .helmignore.`,
    );
  }
}

/** An archive's files, without the folder that holds them all. What it unpacks is taken from `room`. */
export async function unpack(archive: Buffer, room = { bytes: LARGEST_CHART_BYTES }): Promise<Files> {
  const { Parser } = await import('tar');
  const tar = gunzip(archive, room.bytes);
  room.bytes -= tar.length;
  // The parser would unpack a second layer, with no limit.
  if (COMPRESSED.test(tar.toString('hex', 0, 4)))
    throw new SlipwayError('INVALID_MANIFEST', "the chart's archive is compressed twice.");
  const files: Files = [];
  await new Promise((resolve, reject) => {
    const parser = new Parser({
      onReadEntry(entry) {
        const chunks: Buffer[] = [];
        entry.on('end', () => files.push([entry.path.replace(/^[^/]*\//, ''), Buffer.concat(chunks)]));
        entry.on('data', (chunk: Buffer) => chunks.push(chunk));
      },
    });
    parser.on('end', resolve).on('error', reject).end(tar);
  });
  return files;
}

export function gunzip(archive: Buffer, mostBytes: number): Buffer {
  try {
    return gunzipSync(archive, { maxOutputLength: Math.max(mostBytes, 1) });
  } catch (error) {
    throw systemCodeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? new ChartSizeError() : error;
  }
}
