import { actionsOf, productOf, type Plan } from '#core';
import { inputs } from '#sdk';
import type { Manifest } from '../file/manifest.ts';

/** What a bundle's help says of its plan. */
export async function describeProduct(
  plan: Plan<unknown>,
): Promise<Pick<Manifest, 'name' | 'version' | 'description' | 'requiredInputs' | 'actions'>> {
  const [{ name, version, description }, { required, properties }] = [productOf(plan), await inputs(plan)];
  const requiredInputs = required.map((input) => {
    const { description: about, writeOnly } = properties[input] ?? {};
    return { name: input, description: typeof about === 'string' ? about : '', isSecret: writeOnly === true };
  });
  const actions = Object.entries(actionsOf(plan)).map(
    ([action, own]) => [action, own.description ?? ''] as const,
  );
  return { name, version, description, requiredInputs, actions: Object.fromEntries(actions) };
}
