import { actionsOf, checkedGraph, describeInputs, inputsOf, productOf, type Plan } from '#core';
import { platformFor } from '#platform';
import type { Manifest } from '../file/manifest.ts';

/** What a bundle's help says of its plan. */
export async function describeProduct(
  plan: Plan<unknown>,
): Promise<Pick<Manifest, 'name' | 'version' | 'description' | 'requiredInputs' | 'actions'>> {
  const { name, version, description } = productOf(plan);
  const specs = inputsOf(plan, await checkedGraph(plan, {}, platformFor({})));
  const { required, properties } = await describeInputs(name, specs, {});
  const requiredInputs = required.map((input) => {
    const { description: about, writeOnly } = properties[input] ?? {};
    return { name: input, description: typeof about === 'string' ? about : '', isSecret: writeOnly === true };
  });
  const actions = Object.entries(actionsOf(plan)).map(
    ([action, own]) => [action, own.description ?? ''] as const,
  );
  return { name, version, description, requiredInputs, actions: Object.fromEntries(actions) };
}
