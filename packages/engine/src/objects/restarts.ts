import { createHmac } from 'node:crypto';
import { digestOf, isPlainObject } from '#core';
import { dataOf, isConfiguration, usesOf, type KubeObject } from '#kube';
import { canRoll } from '../restart/pods.ts';
import type { FullContext } from '../step/full-context.ts';

const ANNOTATION = 'slipway/restart-on';

/** Gives a workload a digest of what it restarts on. `beside` are the other objects of its step. */
export type Restarter = (object: KubeObject, beside?: readonly KubeObject[]) => KubeObject;

/**
 * The digest is keyed by a salt in the record, so nobody who can read a pod can try guesses at a password.
 * The salt goes into the step's entry, which is written before any of its objects.
 */
export async function restarterFor(
  values: unknown,
  { hasCluster, record, namespace }: FullContext,
): Promise<Restarter> {
  const entries = hasCluster ? await record.peek() : undefined;
  return (object, beside = []) => {
    const template = object.spec?.template;
    // Without the record there is no digest, and a made-up one would restart the pods of whoever applies it.
    if (!entries || !canRoll(object) || !isPlainObject(template)) return object;
    const homeOf = ({ metadata }: KubeObject) => metadata.namespace ?? namespace;
    const own = usesOf(object).map(({ kind, name }) =>
      beside
        .filter(
          (one) =>
            isConfiguration(one) &&
            one.kind === kind &&
            one.metadata.name === name &&
            homeOf(one) === homeOf(object),
        )
        .map(dataOf),
    );
    const digest = createHmac('sha256', entries.salt)
      .update(digestOf({ values, own: own.flat() }, ''))
      .digest('hex')
      .slice(0, 20);
    const metadata = isPlainObject(template.metadata) ? template.metadata : {};
    const annotations = { ...(metadata.annotations as object), [ANNOTATION]: digest };
    return {
      ...object,
      spec: { ...object.spec, template: { ...template, metadata: { ...metadata, annotations } } },
    };
  };
}
