import { variableOf } from '../plan/input.ts';
import type { InputSpec } from '../step/spec.ts';
import { accept } from './accept.ts';

/** Why an input may not take its default. */
const LOSSES = {
  noted: 'An earlier run was given it as a secret, and that value cannot be read back from the cluster',
  traced:
    'An earlier run may have been given it, since the cluster does not have what its default would give',
};

export async function describeMissing(
  spec: InputSpec,
  loss: keyof typeof LOSSES | undefined,
): Promise<string> {
  const { name, description, secret } = spec;
  const missing = `Input "${name}" is missing${description ? ` (${description})` : ''}.`;
  const ways = secret ? `Set ${variableOf(name)}, or put it in an inputs file.` : `Pass --input ${name}=….`;
  const unset = await accept(spec, undefined);
  if (loss === undefined || 'fault' in unset) return `${missing} ${ways}`;
  const aim = unset.value === undefined ? 'go on without it' : 'go back to its default';
  return `${missing} ${LOSSES[loss]}. ${ways} To ${aim}, pass --reset-input ${name}.`;
}
