import { inputsBehind, outputsIn, sourceOf } from '../output/output.ts';
import type { Node } from '../plan/node.ts';
import type { InputSpec } from '../step/spec.ts';

/** The inputs that say whether and where a step runs. */
export function inputsPlacing({ conditions, cluster, namespace }: Node): InputSpec[] {
  return inputsBehind([conditions, cluster, namespace]);
}

/** The inputs whose absence would change what a step does. It may keep the stored value of the others. */
export function inputsNeededBy({ step: { own, common, definition } }: Node): InputSpec[] {
  const outputs = outputsIn([own, common]);
  for (const kept of outputsIn(definition.keptIfUndefined?.(own) ?? []))
    if (sourceOf(kept).from === 'input') outputs.splice(outputs.indexOf(kept), 1);
  return inputsBehind(outputs);
}
