import { InputValues, specNamed, type InputSources } from '../inputs/input-values.ts';
import { inputsOf, presetsOf } from '../plan/declared-inputs.ts';
import type { Node } from '../plan/node.ts';
import type { Plan } from '../plan/plan.ts';
import { Secrets } from '../secrets/secrets.ts';
import { abandonOnAbort } from '../time/signals.ts';
import type { Platform } from './platform.ts';
import { checkedGraph } from './preflight.ts';
import { neededInputs, recallInputs } from './recall-inputs.ts';
import type { Session } from './session.ts';

/** Gives every input and `installed()` their values, before anything changes. With `mayLack`, a missing one is left unknown. */
export async function resolveInputs(
  nodes: readonly Node[],
  session: Session,
  { mayLack, skipRecord, ...sources }: InputSources & { mayLack?: boolean; skipRecord?: boolean },
): Promise<void> {
  const { plan, inputs, halted } = session;
  await inputs.takeGiven(inputsOf(plan, nodes), presetsOf(plan), {
    ...sources,
    environment: session.outer && {},
  });
  if (inputs.hasGaps && !skipRecord) await recallInputs(nodes, session, { mayLack });
  inputs.takeDefaults();
  const needed = inputs.hasLost ? await neededInputs(nodes, session) : undefined;
  await abandonOnAbort(inputs.settle({ ask: sources.ask, mayLack, needed }), halted);
  if (!skipRecord) await session.platform.recallVersion(nodes);
}

/** Checks the inputs that are given for a run that happens elsewhere, and resolves to them by their own names. */
export async function checkInputs(
  plan: Plan<unknown>,
  sources: InputSources,
  platform: Platform,
): Promise<Map<string, unknown>> {
  const specs = inputsOf(plan, await checkedGraph(plan, {}, platform));
  const values = new InputValues(new Secrets());
  await values.takeGiven(specs, presetsOf(plan), sources);
  await values.settle({ mayLack: true });
  return new Map(
    Object.entries(sources.inputs ?? {}).map(([key, value]) => [specNamed(key, specs)?.name ?? key, value]),
  );
}
