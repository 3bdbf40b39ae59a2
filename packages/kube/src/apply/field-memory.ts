import { createHash } from 'node:crypto';
import { isPlainObject } from '#core';
import { ignoreStatus } from '../client/api-error.ts';
import { keyOf, refOf, type KubeObject } from '../objects/object.ts';
import type { StepContext } from '../sdk/context.ts';
import { childOf, nameOf, type Location } from './field-path.ts';
import { ensureNamespace } from './namespace.ts';

// Once a controller takes a field, the cluster no longer shows what we had set it to. So each step keeps a
// short fingerprint of every field that it applied, to tell a field that we changed from one that we did not.

const NAMESPACE = 'slipway';
const INSTANCE_LABEL = 'slipway/fields-of';
const PRINT_BYTES = 4;
/** With base64 on the wire, this stays well within the 1 MiB of a Secret. */
const MOST_PRINTS = 150_000;
/** Deeper fields, as in a CRD's schema, are never owned one by one. */
const DEEPEST = 9;

/** Best effort: without the right to write there, every conflict is reported as one. */
export async function rememberFields(context: StepContext, objects: readonly KubeObject[]): Promise<void> {
  const prints = objects.flatMap((object) => printsOf(object, rootOf(object, context))).slice(0, MOST_PRINTS);
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    type: 'slipway/fields.v1',
    metadata: {
      name: `fields-${digest(`${context.instance}/${context.id}`, 10)}`,
      namespace: NAMESPACE,
      labels: { [INSTANCE_LABEL]: digest(context.instance, 10) },
    },
    data: { prints: Buffer.from(prints.join(''), 'hex').toString('base64') },
  };
  await ensureNamespace(context.kube, NAMESPACE)
    .then(() => context.kube.quietly().apply(secret, { force: true }))
    .catch(() => context.signal.throwIfAborted());
}

/** Answers whether this instance last applied a field with the value that it has in `object`. */
export async function recallFields(
  context: StepContext,
): Promise<(object: KubeObject, at: Location) => boolean> {
  const selector = { [INSTANCE_LABEL]: digest(context.instance, 10) };
  const secrets = await context.kube
    .quietly()
    .list('secrets', { namespace: NAMESPACE, selector })
    .catch(ignoreStatus(403));
  const hex = (secrets ?? []).map(({ data }) => Buffer.from(data?.prints ?? '', 'base64').toString('hex'));
  const prints = new Set(hex.join('').match(new RegExp(`.{${PRINT_BYTES * 2}}`, 'g')));

  return (object, location) => {
    let [path, value]: [string, unknown] = [rootOf(object, context), object];
    for (const key of location) {
      value = childOf(value, key);
      path = extend(path, key, value);
    }
    return prints.has(printOf(path, value));
  };
}

function rootOf(object: KubeObject, { namespace }: StepContext): string {
  return keyOf({ namespace, ...refOf(object) });
}

function printsOf(object: KubeObject, root: string): string[] {
  const prints: string[] = [];
  const visit = (parent: unknown, path: string, depth: number) => {
    const children = Array.isArray(parent)
      ? [...parent.entries()]
      : isPlainObject(parent)
        ? Object.entries(parent)
        : [];
    for (const [key, value] of children) {
      const here = extend(path, key, value);
      prints.push(printOf(here, value));
      if (depth < DEEPEST && key !== 'openAPIV3Schema') visit(value, here, depth + 1);
    }
  };
  visit(object, root, 1);
  return prints;
}

/** A list item goes by its name where it has one, so that reordering a list changes no field. */
function extend(path: string, key: string | number, value: unknown): string {
  return `${path}\0${typeof key === 'number' ? (nameOf(value) ?? key) : key}`;
}

function printOf(path: string, value: unknown): string {
  return digest(`${path}\0${JSON.stringify(value)}`, PRINT_BYTES);
}

function digest(text: string, bytes: number): string {
  return createHash('sha256')
    .update(text)
    .digest('hex')
    .slice(0, bytes * 2);
}
