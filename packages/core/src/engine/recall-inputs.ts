import { inspect } from 'node:util';
import { messageOf } from '../errors.ts';
import { inputsNeededBy, inputsPlacing } from '../inputs/uses.ts';
import { Evaluator, unknownUntil } from '../output/evaluate.ts';
import { inputsBehind, outputsIn, stepsBehind } from '../output/output.ts';
import { ancestry, type Node } from '../plan/node.ts';
import { optionsOf } from '../plan/plan.ts';
import { selectSteps } from '../plan/select.ts';
import type { InputSpec } from '../step/spec.ts';
import { clip } from '../text/phrases.ts';
import { conditionsHold } from './prepare-step.ts';
import type { Session } from './session.ts';

/** Takes the inputs that are left out from the record, and the secret ones among them from the cluster. */
export async function recallInputs(
  nodes: readonly Node[],
  session: Session,
  { mayLack = false },
): Promise<void> {
  const { plan, inputs, platform, halted, settings, emit } = session;
  const recorded = await platform.recallInputs(nodes).catch((error: unknown) => {
    halted.throwIfAborted();
    // The cluster may only be stopped. The run compares again once it has the record.
    const message = `the recorded inputs could not be read: ${messageOf(error)}`;
    emit({ type: 'warning', id: plan.name, message });
    return 'unreadable' as const;
  });
  const { outputs, notes } = optionsOf(plan);
  const used = nodes.flatMap((node) => [...inputsPlacing(node), ...inputsNeededBy(node)]);
  await inputs.takeRecorded(recorded, new Set([...used, ...inputsBehind([outputs, notes])]));

  // To trace an input takes renderings, which a command that needs no inputs should not wait for.
  const wanted = inputs.leftOut.filter(({ note }) => note !== undefined || !mayLack);
  if (wanted.length > 0)
    for (const [spec, found] of await platform.readBackInputs(nodes, wanted))
      await inputs.takeReadBack(spec, found);

  const { recalled } = inputs;
  if (recalled.size === 0) return;
  const given = [...recalled].map(([name, plain]) =>
    plain
      ? `${name}=${clip(inspect(plain.value, { breakLength: Infinity }), 60)}`
      : `${name} (secret, as it is in the cluster)`,
  );
  const message = `Inputs taken from the record of "${settings.instance}": ${given.join(', ')}`;
  emit({ type: 'inputs', names: [...recalled.keys()], message });
}

/** The inputs that this run cannot do without. A step that is skipped, or that `only` leaves out, needs none. */
export async function neededInputs(nodes: readonly Node[], session: Session): Promise<Set<InputSpec>> {
  const chosen = selectSteps(nodes, session.settings);
  // An action only reads the steps that it needs, and says so where it cannot.
  const selected = session.settings.action ? chosen : [...ancestry(chosen)];
  const evaluator = new Evaluator((step) => unknownUntil([step]), session);
  const needed = new Set(selected.flatMap(inputsPlacing));
  for (const node of selected)
    if (await conditionsHold(node, evaluator).catch(() => true))
      for (const spec of node.step.uses.inputs) needed.add(spec);

  const steps = new Set(selected.map(({ step }) => step));
  const { outputs, notes } = optionsOf(session.plan);
  const shown = outputsIn([outputs, notes]).filter((one) =>
    stepsBehind(one).every((step) => steps.has(step)),
  );
  return new Set([...needed, ...inputsBehind(shown)]);
}
