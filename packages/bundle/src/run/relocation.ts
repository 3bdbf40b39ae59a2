import { mapImages, qualifiedImage, type ImageUse } from '#kube';
import type { Relocation } from '#engine';
import type { PackedImage } from '../file/manifest.ts';
import { placeOf } from '../images/place.ts';

/** Points objects at the copies in `registry`, or without one at the images on the nodes. */
export function relocationTo(
  registry: string | undefined,
  images: readonly PackedImage[],
  warn: (message: string) => void,
): Relocation {
  const byReference = new Map(images.map((image) => [image.reference, image]));
  const replace = ({ reference, isSplit, isCertain }: ImageUse) => {
    const image = byReference.get(qualifiedImage(reference));
    if (!image && isCertain) warn(`the image ${reference} is not in the bundle, so the cluster must pull it`);
    if (!image) return undefined;
    if (isSplit && registry) warn(describeSplit(image, registry));
    return registry || reference.includes('@') ? placeOf(image, registry) : reference;
  };
  return {
    key: JSON.stringify([registry, images.map((image) => placeOf(image))]),
    apply: (object) => mapImages(object, replace, { isOnNodes: !registry }),
  };
}

export function describeSplit(image: PackedImage, registry: string): string {
  return `the image ${image.reference} is put together from several fields, so it cannot be rewritten. Its copy is ${placeOf(image, registry)}`;
}
