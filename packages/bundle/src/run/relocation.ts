import { forAuthor, isPlainObject } from '#core';
import {
  groupKind,
  imagesIn,
  isBuiltInGroup,
  mapImages,
  mapPodSpecs,
  mapsIn,
  podSpecsOf,
  qualifiedImage,
  type ImageUse,
  type KubeObject,
} from '#kube';
import { CertainRefusal, type Relocation } from '#engine';
import type { PackedImages } from '../file/manifest.ts';
import { hostOf, partsOf, placeOf, shortNameOf } from '../images/place.ts';
import { dockerConfigOf, type Destination } from '../registry/destination.ts';

type Packed = Pick<PackedImages, 'images' | 'leftOut' | 'hasIndirect'>;

export interface BundleRelocation extends Relocation {
  readonly destination: Destination;
}

interface Setting {
  /** The name of the pull secret that Slipway makes. */
  readonly secretName: string;
  /** Where some nodes cannot run the images: the architecture to keep the pods on. */
  readonly arch?: string | undefined;
  /** An image that cannot be served is left as it is, for a caller that looks for those itself. */
  readonly isLenient?: boolean;
}

const ARCH_LABEL = 'kubernetes.io/arch';

/** Points objects at the copies in the registry, or without one at the images on the nodes. */
export function relocationTo(destination: Destination, packed: Packed, setting: Setting): BundleRelocation {
  const { registry, login, pullSecret } = destination;
  const { secretName, arch, isLenient } = setting;
  const byReference = new Map(packed.images.map((image) => [image.reference, image]));
  const given = pullSecret ?? (login && secretName);
  const replace = (use: ImageUse, mayLack = false) => {
    const image = byReference.get(qualifiedImage(use.reference));
    if (!image && !mayLack && !isServed(use, destination, packed))
      throw notServed(use.reference, destination);
    return image && placeOf(image, destination);
  };

  return {
    destination,
    key: JSON.stringify([packed.images.map((image) => placeOf(image, destination)), given, arch]),
    access: JSON.stringify([registry, destination.isFlat, pullSecret ?? login]),
    apply(object, how) {
      const moved = mapImages(object, (use) => replace(use, isLenient || how?.neverRuns), {
        isOnNodes: !registry,
      });
      const placed = arch === undefined ? moved : mapPodSpecs(moved, (spec) => onArch(spec, arch));
      return given ? withPullSecret(placed, given, packed) : placed;
    },
    undo: (object) =>
      mapPodSpecs(
        mapImages(object, ({ reference }) => shortNameOf(reference)),
        withoutPlacement,
      ),
    secretsFor(objects) {
      if (!registry || !login || pullSecret) return [];
      return namespacesPulling(objects, secretName).map((namespace) => ({
        apiVersion: 'v1',
        kind: 'Secret',
        type: 'kubernetes.io/dockerconfigjson',
        metadata: { name: secretName, namespace },
        // A later run finds the password under its own key.
        stringData: { '.dockerconfigjson': dockerConfigOf(registry, login), password: login.password },
      }));
    },
  };
}

/** Whether a cluster with no other registry could pull an image, whether or not that has been relocated. */
export function isServed(
  { reference, isCertain }: ImageUse,
  destination: Destination,
  packed: Packed,
): boolean {
  const { registry, allowsOthers } = destination;
  const qualified = qualifiedImage(reference);
  if (
    allowsOthers ||
    (registry !== undefined && hostOf(qualified) === hostOf(qualifiedImage(`${registry}/x`)))
  )
    return true;
  if (packed.images.some((image) => image.reference === qualified || placeOf(image) === qualified))
    return true;
  // What only looks like an image is one if the bundle has another tag of it.
  const { repository } = partsOf(qualified);
  const isOtherTag = packed.images.some((image) => partsOf(image.reference).repository === repository);
  return !isCertain && (!isOtherTag || packed.leftOut.includes(qualified));
}

export function notServed(reference: string, { registry }: Destination): CertainRefusal {
  const own = registry ? `name a copy of it in ${hostOf(registry)}, ` : '';
  return new CertainRefusal(
    'NOT_BUNDLED',
    `the image ${reference} is not in the bundle. If an input has chosen it, reset that, ${own}or pass --allow-other-images to let the cluster pull it. ${forAuthor('List it in the plan\'s option "images".')}`,
  );
}

/** The namespaces in which these objects name a pull secret. */
export function namespacesPulling(objects: readonly KubeObject[], name: string): string[] {
  const names = (holder: Record<string, unknown>) =>
    mapsIn(holder.imagePullSecrets).some((one) => one.name === name);
  const users = objects.filter(
    (object) =>
      [object, ...podSpecsOf(object)].some(names) ||
      // Its operator's pods may take the secret from an account that the operator makes.
      (!isBuiltInGroup(object.apiVersion) && imagesIn(object).length > 0),
  );
  return [...new Set(users.flatMap(({ metadata }) => metadata.namespace ?? []))];
}

/**
 * The pods that an operator makes get it from their service account. Other accounts are left alone, since OpenShift
 * keeps its own entry in that list. A custom resource gets it where it has the field already.
 */
function withPullSecret(object: KubeObject, name: string, { hasIndirect }: Packed): KubeObject {
  const add = <Holder extends Record<string, unknown>>(holder: Holder): Holder => {
    const others = mapsIn(holder.imagePullSecrets).filter((one) => one.name !== name);
    return { ...holder, imagePullSecrets: [...others, { name }] };
  };
  if (groupKind(object) === 'ServiceAccount') return hasIndirect ? add(object) : object;
  const own = object.spec?.imagePullSecrets;
  const hasField = groupKind(object) !== 'Pod' && Array.isArray(own) && own.every(isPlainObject);
  return mapPodSpecs(hasField ? { ...object, spec: add(object.spec ?? {}) } : object, add);
}

function onArch(spec: Record<string, unknown>, arch: string): Record<string, unknown> {
  return { ...spec, nodeSelector: { [ARCH_LABEL]: arch, ...(spec.nodeSelector as object | undefined) } };
}

function withoutPlacement({ imagePullSecrets: _secrets, nodeSelector, ...spec }: Record<string, unknown>) {
  const { [ARCH_LABEL]: _arch, ...selector } = (nodeSelector ?? {}) as Record<string, unknown>;
  const lists = ['containers', 'initContainers'].map((key) => [
    key,
    mapsIn(spec[key]).map(({ imagePullPolicy: _policy, ...container }) => container),
  ]);
  return { ...spec, nodeSelector: selector, ...(Object.fromEntries(lists) as object) };
}
