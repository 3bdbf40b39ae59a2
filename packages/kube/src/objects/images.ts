import { isPlainObject } from '#core';
import { isCrd, type KubeObject } from './object.ts';
import { isSecret } from './secret-data.ts';

/** An image that an object names. */
export interface ImageUse {
  readonly reference: string;
  /** It is put together from several fields, by rules that only its operator knows. */
  readonly isSplit: boolean;
  /** It is a container's, and does not merely look like an image. */
  readonly isCertain: boolean;
}

const NAME = String.raw`[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*`;
const HOST = String.raw`(?:localhost|[a-z\d-]+(?:\.[a-z\d-]+)+|[a-z\d-]+(?=:\d+/))(?::\d+)?`;
const TAG = String.raw`:\w(?:[\w.-]{0,126}\w)?`;
const DIGEST = String.raw`@sha256:[\da-f]{64}`;
const WITH_HOST = new RegExp(`^${HOST}/`);
const WHOLE = new RegExp(`^(?:${HOST}/)?${NAME}(?:/${NAME})*(?:${TAG})?(?:${DIGEST})?$`);
/** Where nothing says that a text is an image, it must have a registry, a path, and a tag or a digest. */
const WITHIN = new RegExp(
  String.raw`(?<![\w./:@-])${HOST}(?:/${NAME})+(?:${TAG}(?:${DIGEST})?|${DIGEST})(?![\w/:@-])`,
  'g',
);
const IMAGE_KEY = /image(_?(name|ref|reference))?$|^RELATED_IMAGE_/i;
const IMAGE_FLAG = /^(--?[\w.-]*(?:image|reloader)(?:-name)?=)(.*[/:].*)$/i;
/** Istio's webhook puts its own image in the place of this one. */
const INJECTED = 'auto';
/** A tag that names one release. An operator may parse it, or put it in a label, where no digest fits. */
const RELEASE_TAG = /^v?\d+\.\d+\.\d+/;
const LONGEST_TEXT = 2 ** 20;

export function imagesIn(object: KubeObject): ImageUse[] {
  const uses: ImageUse[] = [];
  mapImages(object, (use) => void uses.push(use));
  return uses;
}

/**
 * A copy of an object in which each image is what `replace` answers. It finds those of containers and image volumes at any
 * depth, of custom resources, and in an operator's arguments, variables and configuration. With `isOnNodes`, a container
 * whose image has an answer does not pull it.
 */
export function mapImages(
  object: KubeObject,
  replace: (use: ImageUse) => string | undefined,
  { isOnNodes = false } = {},
): KubeObject {
  const whole = (reference: string, isCertain = false) => replace({ reference, isSplit: false, isCertain });
  const inText = (text: string, key: string, isContainers: boolean): string => {
    if (isContainers && text === INJECTED) return text;
    if (IMAGE_KEY.test(key) && WHOLE.test(text) && (isContainers || /[/:]/.test(text)))
      return whole(text, isContainers) ?? text;
    const [, flag, value = ''] = IMAGE_FLAG.exec(text) ?? [];
    if (flag && WHOLE.test(value)) return flag + (whole(value) ?? value);
    return text.length > LONGEST_TEXT ? text : text.replaceAll(WITHIN, (found) => whole(found) ?? found);
  };
  const visit = (value: unknown, key: string, parentKey: string): unknown => {
    if (typeof value === 'string')
      return inText(value, key, key === 'image' && /containers$/i.test(parentKey));
    if (Array.isArray(value))
      return value.map((item, index) =>
        visit(
          item,
          /^--?[\w.-]+$/.test(String(value[index - 1])) ? String(value[index - 1]) : key,
          parentKey,
        ),
      );
    if (!isPlainObject(value) || key === 'metadata') return value;
    if (key === 'image' && parentKey === 'volumes' && typeof value.reference === 'string')
      return inVolume(value);
    const split = splitImageIn(value, key);
    const moved = split && replace({ reference: split.reference, isSplit: true, isCertain: false });
    // A variable's name says what its value is.
    const keyOf = (field: string) =>
      field === 'value' && typeof value.name === 'string' ? value.name : field;
    const entries = Object.entries(value).map(([field, part]) => [
      field,
      field === split?.field ? part : visit(part, keyOf(field), key),
    ]);
    const staysPut =
      isOnNodes &&
      /containers$/i.test(key) &&
      typeof value.image === 'string' &&
      value.image !== INJECTED &&
      WHOLE.test(value.image) &&
      pullsAlways(value.image, value.imagePullPolicy) &&
      whole(value.image, true);
    return {
      ...Object.fromEntries(entries),
      ...(moved && asSplit(moved, value, split)),
      ...(staysPut && { imagePullPolicy: 'IfNotPresent' }),
    };
  };
  const inVolume = (source: Record<string, unknown>) => {
    const given = String(source.reference);
    const reference = WHOLE.test(given) ? whole(given, true) : undefined;
    const staysPut = isOnNodes && pullsAlways(given, source.pullPolicy);
    return reference ? { ...source, reference, ...(staysPut && { pullPolicy: 'IfNotPresent' }) } : source;
  };
  return isCrd(object) || isSecret(object) ? object : (visit(object, '', '') as KubeObject);
}

/** As a node spells it, with its registry and its tag. */
export function qualifiedImage(reference: string): string {
  const hasHost = WITH_HOST.test(reference);
  const [, host = 'docker.io', path = reference] = (hasHost && /^([^/]*)\/(.*)/.exec(reference)) || [];
  const isHub = /^(index\.)?docker\.io$/.test(host);
  return `${isHub ? 'docker.io' : host}/${isHub && !path.includes('/') ? 'library/' : ''}${path}${/[:@]/.test(path) ? '' : ':latest'}`;
}

interface Split {
  readonly reference: string;
  /** The fields that have its repository and its tag. */
  readonly field: string;
  readonly tagField: string;
}

/** Such as `image: { repository, tag }`, or `image` beside `tag`. */
function splitImageIn(fields: Record<string, unknown>, key: string): Split | undefined {
  const isText = (name: string) => typeof fields[name] === 'string';
  const field = ['repository', 'image', 'baseImage', 'name'].find(
    (one) => isText(one) && (/image/i.test(one) || IMAGE_KEY.test(key)),
  );
  const tagField = ['tag', 'imageTag', ...(field === 'baseImage' ? ['version'] : [])].find(isText);
  if (field === undefined || tagField === undefined) return undefined;
  const { registry, digest, [field]: name, [tagField]: tag } = fields as Record<string, string | undefined>;
  const [host, pin] = [
    isText('registry') && registry ? `${registry}/` : '',
    isText('digest') && digest ? `@${digest}` : '',
  ];
  const reference = `${host}${name}:${tag}${tag?.includes('@') ? '' : pin}`;
  return WHOLE.test(reference) ? { reference, field, tagField } : undefined;
}

/** The fields of a split reference, for another image. The digest goes in its own field, or else behind the tag. */
function asSplit(reference: string, fields: Record<string, unknown>, { field, tagField }: Split) {
  const [, repository = '', tag = '', digest] = /^(.*?):([^/:@]*)(?:@(.*))?$/.exec(reference) ?? [];
  const [host, ...path] = repository.split('/');
  const [hasHost, hasDigest] = [Boolean(fields.registry), typeof fields.digest === 'string'];
  const wasPinned = String(fields[tagField]).includes('@');
  const isInTag = digest && (wasPinned || (!hasDigest && tagField !== 'version' && !RELEASE_TAG.test(tag)));
  return {
    ...(hasHost && { registry: host }),
    [field]: hasHost ? path.join('/') : repository,
    [tagField]: isInTag ? `${tag}@${digest}` : tag,
    ...(hasDigest && !wasPinned && { digest: digest ?? '' }),
  };
}

function pullsAlways(image: string, policy: unknown): boolean {
  return policy ? policy === 'Always' : /:latest(@|$)/.test(qualifiedImage(image));
}
