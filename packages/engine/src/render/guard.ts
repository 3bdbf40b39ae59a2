import { isPlainObject, MASK } from '#core';
import { isSecret, withMetadata, type KubeObject } from '#kube';

/** A label's value may have no spaces, so the server refuses the object however it is sent, and quotes this. */
const DO_NOT_APPLY = {
  'slipway/do-not-apply': 'it has placeholders for values that are masked or not known',
};

export function unappliable(object: KubeObject): KubeObject {
  return withMetadata(object, { labels: { ...object.metadata.labels, ...DO_NOT_APPLY } });
}

export function isMasked(object: KubeObject): boolean {
  return JSON.stringify(object).includes(MASK);
}

/** A step writes a value that it has yet to generate in parentheses, which base64 does not have. */
export function awaitsGeneration(object: KubeObject): boolean {
  const { data } = object;
  return (
    isSecret(object) && isPlainObject(data) && Object.values(data).some((one) => /^\(.*\)$/.test(String(one)))
  );
}
