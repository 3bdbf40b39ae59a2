import { actionsOf, checkedGraph, describeInputs, forAction, inputsOf, productOf, type Plan } from '#core';
import { platformFor } from '#platform';
import type { Manifest } from '../file/manifest.ts';

/** What a bundle's help says of its plan. */
export async function describeProduct(
  plan: Plan<unknown>,
): Promise<Pick<Manifest, 'name' | 'version' | 'description' | 'requiredInputs' | 'actions'>> {
  const { name, version, description } = productOf(plan);
  const all = await describeInputsOf(plan);
  const actions: Record<string, Manifest['actions'][string]> = {};
  for (const [action, own] of Object.entries(actionsOf(plan))) {
    const inputs = (await describeInputsOf(forAction(plan, action))).filter(
      (one) => !all.some((other) => other.name === one.name),
    );
    actions[action] = { description: own.description ?? '', inputs };
  }
  return { name, version, description, requiredInputs: all.filter(({ isRequired }) => isRequired), actions };
}

async function describeInputsOf(plan: Plan<unknown>): Promise<Manifest['requiredInputs']> {
  const specs = inputsOf(plan, await checkedGraph(plan, {}, platformFor({})));
  const { required, properties } = await describeInputs(plan.name, specs, {});
  return Object.entries(properties).map(([name, { description, writeOnly }]) => ({
    name,
    description: typeof description === 'string' ? description : '',
    isSecret: writeOnly === true,
    isRequired: required.includes(name),
  }));
}
