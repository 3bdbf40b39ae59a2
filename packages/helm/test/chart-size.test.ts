import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { expect, test } from 'vitest';
import { chartWith, folderWith } from '../../../test/support/files.ts';
import { readChartTexts } from '../src/chart/chart-texts.ts';
import { chartMetadataOf } from '../src/chart/metadata.ts';

const MIB = gzipSync(Buffer.alloc(2 ** 20));

/** An archive with one file of zeros. gzip's members may follow each other, so nothing large is ever held. */
function archiveOf(mebibytes) {
  const header = new Header({ path: 'demo/zeros', type: 'File', size: mebibytes * 2 ** 20 });
  header.encode();
  return Buffer.concat([gzipSync(header.block), ...Array(mebibytes).fill(MIB), gzipSync(Buffer.alloc(1024))]);
}

const asFile = (archive) => join(folderWith({ 'demo.tgz': archive }), 'demo.tgz');
const withSubcharts = (count) =>
  chartWith({}, Object.fromEntries([...Array(count).keys()].map((n) => [`charts/s${n}.tgz`, archiveOf(40)])));

function withLargeFile() {
  const chart = chartWith({}, { 'disk.img': '' });
  truncateSync(join(chart, 'disk.img'), 2 ** 30);
  return chart;
}

test.each([
  ['an archive', () => asFile(archiveOf(1024))],
  ['subcharts that are too large only together', () => withSubcharts(3)],
  ['a folder', withLargeFile],
])('more than 100 MiB is refused: %s', async (_name, make) => {
  await expect(readChartTexts(make())).rejects.toThrow('the chart is larger than 100 MiB once unpacked');
});

test('less is read', async () => {
  expect((await readChartTexts(withSubcharts(2))).subcharts).toHaveLength(2);
});

test('a second layer of compression does not get past the limit', async () => {
  await expect(readChartTexts(asFile(gzipSync(archiveOf(1024))))).rejects.toThrow('compressed twice');
});

test('an archive that is too large has no metadata', async () => {
  expect(await chartMetadataOf(archiveOf(1024))).toBeUndefined();
});
