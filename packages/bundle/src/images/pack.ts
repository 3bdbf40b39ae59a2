import { groupBy, isSlipwayError, sortedBy, withPrefix } from '#core';
import { qualifiedImage } from '#kube';
import type { Item, PackedImage, PackedImages, Span } from '../file/manifest.ts';
import { layOut, memberWith, type Member } from '../file/tar.ts';
import type { StepImage } from '../survey/images.ts';
import {
  blobWith,
  collectImage,
  configurationOf,
  digestOfBlob,
  type CollectedImage,
  type Collecting,
} from './collect.ts';
import { namesOnNodes, partsOf } from './place.ts';

interface Packing extends Omit<Collecting, 'platform'> {
  readonly platforms: readonly string[];
  /** What the container engine calls an image that a step has built for a platform. */
  builtAs(this: void, reference: string, platform: string): string | undefined;
  progress(this: void, line: string): void;
  warn(this: void, id: string, message: string): void;
}

/** An image for each platform. `top` is the one manifest, or the index of several. */
interface WholeImage {
  readonly reference: string;
  readonly top: { readonly mediaType: string; readonly blob: Member };
  readonly variants: readonly [CollectedImage, ...CollectedImage[]];
}

const INDEX = 'application/vnd.oci.image.index.v1+json';

/** The members of an OCI layout with these images, in which each blob is once. */
export async function packImages(
  uses: readonly StepImage[],
  packing: Packing,
): Promise<{ members: Member[]; packed: PackedImages; items: Item[] }> {
  const { collected, leftOut } = await collectAll(uses, packing);
  const manifests = collected.flatMap((image) =>
    namesOnNodes(toPacked(image)).map((name) => ({
      ...describe(image.top.mediaType, image.top.blob),
      annotations: { 'io.containerd.image.name': name },
    })),
  );
  const blobs = new Map(collected.flatMap(blobsOf).map((blob) => [digestOfBlob(blob), blob]));
  const members = [
    memberWith('oci-layout', JSON.stringify({ imageLayoutVersion: '1.0.0' })),
    memberWith('index.json', JSON.stringify({ schemaVersion: 2, manifests })),
    ...blobs.values(),
  ];
  const { size, spans } = layOut(members);
  const mediaTypes = collected.flatMap(({ top, variants }) => [
    [digestOfBlob(top.blob), top.mediaType] as const,
    ...variants.map(({ blobs: [own], mediaType }) => [digestOfBlob(own), mediaType] as const),
  ]);
  const packed = {
    size,
    images: collected.map(toPacked),
    spans: Object.fromEntries([...blobs].map(([digest, blob]) => [digest, spans.get(blob) as Span])),
    mediaTypes: Object.fromEntries(mediaTypes),
    platforms: packing.platforms,
    users: [...new Set(uses.map(({ id }) => id))].toSorted(),
    split: [
      ...new Set(uses.flatMap(({ reference, isSplit }) => (isSplit ? qualifiedImage(reference) : []))),
    ].toSorted(),
    leftOut,
    hasIndirect: uses.some(
      ({ reference, isCertain, isDeclared }) =>
        (!isCertain || isDeclared) && !leftOut.includes(qualifiedImage(reference)),
    ),
  };
  return { members, packed, items: await Promise.all(collected.map(toItem)) };
}

/** One at a time, so that a layer which several share is fetched once. */
async function collectAll(uses: readonly StepImage[], packing: Packing) {
  const byImage = sortedBy(
    groupBy(uses, ({ reference }) => qualifiedImage(reference)),
    ([name]) => name,
  );
  const [collected, leftOut]: [WholeImage[], string[]] = [[], []];
  for (const [index, [reference, own]] of byImage.entries()) {
    packing.progress(`Image ${index + 1} of ${byImage.length}: ${reference}`);
    const variants: CollectedImage[] = [];
    try {
      for (const platform of packing.platforms)
        variants.push(
          await collectImage(packing.builtAs(reference, platform) ?? reference, { ...packing, platform }),
        );
      collected.push(await joined(reference, variants as [CollectedImage], packing.platforms));
    } catch (error) {
      // What can be had for one platform is an image.
      const isGuess = variants.length === 0 && !own.some(({ isCertain }) => isCertain);
      if (!isGuess || !isSlipwayError(error) || error.code !== 'DOWNLOAD_FAILED')
        throw withPrefix(`The image ${reference} of "${own[0].id}"`, error);
      packing.warn(own[0].id, `${reference} looks like an image, but is left out: ${error.message}`);
      leftOut.push(reference);
    }
  }
  return { collected, leftOut };
}

async function joined(
  reference: string,
  variants: WholeImage['variants'],
  platforms: readonly string[],
): Promise<WholeImage> {
  const [{ mediaType, blobs }] = variants;
  if (variants.length === 1) return { reference, variants, top: { mediaType, blob: blobs[0] } };
  const manifests = variants.map((one, index) => {
    const [os, architecture, variant] = platforms[index]?.split('/') ?? [];
    return { ...describe(one.mediaType, one.blobs[0]), platform: { os, architecture, variant } };
  });
  const blob = await blobWith({ schemaVersion: 2, mediaType: INDEX, manifests });
  return { reference, variants, top: { mediaType: INDEX, blob } };
}

function describe(mediaType: string, blob: Member) {
  return { mediaType, digest: digestOfBlob(blob), size: blob.size };
}

function blobsOf({ top, variants }: WholeImage): Member[] {
  return [top.blob, ...variants.flatMap(({ blobs }) => blobs)];
}

function toPacked(image: WholeImage): PackedImage {
  const { reference, top } = image;
  return { reference, digest: digestOfBlob(top.blob), blobs: [...new Set(blobsOf(image).map(digestOfBlob))] };
}

async function toItem({ reference, top, variants }: WholeImage): Promise<Item> {
  const labels = (await configurationOf(variants[0])).config?.Labels;
  return {
    type: 'image',
    name: reference,
    version: partsOf(reference).tag,
    sha256: digestOfBlob(top.blob).replace('sha256:', ''),
    licence: labels?.['org.opencontainers.image.licenses'],
  };
}
