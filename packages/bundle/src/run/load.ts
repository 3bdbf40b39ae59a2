import { Readable } from 'node:stream';
import { SlipwayError } from '#core';
import type { StepContext } from '#engine';
import { engineTool, findKindCluster } from '#steps';
import type { ImageFile } from '../file/image-file.ts';
import type { PackedImage } from '../file/manifest.ts';
import { counted, progressBar } from '../file/progress.ts';
import { namesOnNodes } from '../images/place.ts';

const IMAGES = ['ctr', '--namespace=k8s.io', 'images'];

/** The images that each node of a kind cluster lacks, for those that lack any. */
export async function missingFromNodes(
  { images }: ImageFile,
  context: StepContext,
): Promise<Map<string, PackedImage[]>> {
  const kind = await findKindCluster(context);
  if (!kind) {
    const { name } = await context.kube.cluster();
    throw new SlipwayError(
      'INVALID_OPTION',
      `the cluster "${name}" is not kind, so the images cannot be loaded into it. Pass --registry HOST[/PATH].`,
    );
  }
  const missing = new Map<string, PackedImage[]>();
  for (const node of kind.nodes) {
    const { stdout } = await context.exec(engineTool(), ['exec', node, ...IMAGES, 'list']);
    const rows = stdout.split('\n').map((line) => line.split(/\s+/));
    const digests = new Map(rows.map(([name, _type, digest]) => [name, digest]));
    const lacked = images.filter((image) =>
      namesOnNodes(image).some((name) => digests.get(name) !== image.digest),
    );
    if (lacked.length > 0) missing.set(node, lacked);
  }
  return missing;
}

/** A node unpacks an image when it first needs it, with whichever snapshotter it is set to use. */
export async function load(nodes: readonly string[], file: ImageFile, context: StepContext): Promise<void> {
  const count = progressBar('loading', file.size * nodes.length, context.progress);
  for (const node of nodes) {
    const input = Readable.from(counted(file.read({ start: 0, size: file.size }), count), {
      objectMode: false,
    });
    const args = ['exec', '--interactive', node, ...IMAGES, 'import', '--all-platforms', '--no-unpack', '-'];
    await context.exec(engineTool(), args, { input });
  }
}
