import { isPlainObject } from '#core';
import { describeObject, type KubeObject } from '#kube';
import type { Rehearsal, RehearsedStep } from './rehearse.ts';

/** One way in which a bundle is not its plan. `id` is missing for the checks that come before the steps. */
export type Mismatch = { readonly preset: string | undefined; readonly id?: string } & (
  | { readonly code: 'fails'; readonly message: string }
  | { readonly code: 'differs'; readonly path: readonly string[]; readonly place: string }
);

/** What fails in the plan too is not the bundle's fault, and may only be so on this machine. */
export function mismatchesOf(plan: Rehearsal, bundle: Rehearsal): Mismatch[] {
  return plan.runs.flatMap(({ preset, checks, steps }, index) => {
    const other = bundle.runs[index];
    const ids = new Set([...Object.keys(steps), ...Object.keys(other?.steps ?? {})]);
    return [
      ...compareStep(checks, other?.checks, { preset }),
      ...[...ids].flatMap((id) => compareStep(steps[id], other?.steps[id], { preset, id })),
    ];
  });
}

/** Without the differences that two runs of the plan have too, such as a time or a random name. */
export function beyondChance(found: readonly Mismatch[], ofPlanAlone: readonly Mismatch[]): Mismatch[] {
  const keyOf = ({ preset, id }: Mismatch, path: readonly string[]) => JSON.stringify([preset, id, path]);
  const varying = new Set(ofPlanAlone.flatMap((one) => (one.code === 'differs' ? keyOf(one, one.path) : [])));
  const varies = (one: Mismatch & { code: 'differs' }) =>
    [...one.path, ''].some((_part, length) => varying.has(keyOf(one, one.path.slice(0, length))));
  return found.filter((one) => one.code === 'fails' || !varies(one));
}

function compareStep(
  plan: RehearsedStep | undefined,
  bundle: RehearsedStep | undefined,
  where: Pick<Mismatch, 'preset' | 'id'>,
): Mismatch[] {
  if (plan?.error !== undefined) return [];
  if (bundle?.error !== undefined) return [{ ...where, code: 'fails', message: bundle.error }];
  return differencesIn(plan?.content, bundle?.content, []).map((path) => ({
    ...where,
    code: 'differs',
    path,
    place: describePlace(path, plan?.content),
  }));
}

/** A map with other keys, or a list of another length, differs as a whole. */
function differencesIn(one: unknown, other: unknown, path: readonly string[]): (readonly string[])[] {
  const isNested = (value: unknown): value is Record<string, unknown> =>
    Array.isArray(value) || isPlainObject(value);
  if (!isNested(one) || !isNested(other)) return one === other ? [] : [path];
  const keys = Object.keys(one);
  if (keys.length !== Object.keys(other).length || !keys.every((key) => Object.hasOwn(other, key)))
    return [path];
  return keys.flatMap((key) => differencesIn(one[key], other[key], [...path, key]));
}

function describePlace([part, index, ...rest]: readonly string[], content: unknown): string {
  if (part === undefined) return 'whether it exists';
  const object = part === 'objects' && (content as { objects: KubeObject[] }).objects[Number(index)];
  if (object) return `${rest.join('.') || 'the fields'} of ${describeObject(object)}`;
  return `its ${[part, index ?? [], rest].flat().join('.')}`;
}
