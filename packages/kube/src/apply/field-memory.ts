import { isPlainObject } from '#core';
import { keyOf, refOf, type KubeObject } from '../objects/object.ts';
import { digest } from '../record/install.ts';
import { recorderOf } from '../record/step-record.ts';
import type { StepContext } from '../sdk/context.ts';
import { childOf, nameOf, type Location } from './field-path.ts';

// Once a controller takes a field, the cluster no longer shows what we had set it to. So each step keeps a
// short fingerprint of every field that it applied, to tell a field that we changed from one that we did not.

const PRINT_BYTES = 4;
/** Deeper fields, as in a CRD's schema, are never owned one by one. */
const DEEPEST = 9;
/** Nobody contests these as a whole. */
const IDENTITY = /^(apiVersion|kind|metadata)$/;

export async function rememberFields(context: StepContext, objects: readonly KubeObject[]): Promise<void> {
  const prints = objects.flatMap((object) => printsOf(object, rootOf(object, context)));
  const { ledger } = await recorderOf(context).open();
  ledger.describe({ step: context.id, fields: Buffer.from(prints.join(''), 'hex').toString('base64') });
  // Nothing waits for this write, and the end of the run repeats one that fails.
  ledger.flush().catch(() => {});
}

/** Answers whether this instance last applied a field with the value that it has in `object`. */
export async function recallFields(
  context: StepContext,
): Promise<(object: KubeObject, at: Location) => boolean> {
  const { headings } = await recorderOf(context).peek();
  const hex = headings.map(({ fields = '' }) => Buffer.from(fields, 'base64').toString('hex'));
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
      if (depth > 1 || !IDENTITY.test(String(key))) prints.push(printOf(here, value));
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
