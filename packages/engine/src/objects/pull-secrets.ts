import { keyOf, refOf, type KubeObject } from '#kube';
import type { FullContext } from '../step/full-context.ts';
import { commitObjects } from './commit.ts';
import { notice } from './load.ts';
import { proposeObjects } from './propose.ts';
import type { VerifiedChange } from './tentative-refusal.ts';
import { verifyObjects, type Depth } from './verify.ts';

/** Those that each step has applied in this run, by its run state. */
const applied = new WeakMap<object, Set<string>>();

/** The pull secrets that a bundle makes for these objects. They belong to each step that has such an object. */
export async function pullSecretsFor(
  objects: readonly KubeObject[],
  context: FullContext,
): Promise<KubeObject[]> {
  const secrets = (await context.relocation())?.secretsFor(objects) ?? [];
  for (const secret of secrets) notice(secret, context);
  return secrets;
}

export async function verifyPullSecrets(
  objects: readonly KubeObject[],
  depth: Depth,
  context: FullContext,
): Promise<VerifiedChange[]> {
  const secrets = await pullSecretsFor(objects, context);
  return secrets.length > 0 ? verifyObjects(await propose(secrets, context), depth, context) : [];
}

/** Called just before the objects are applied, since only then is their namespace sure to exist. */
export async function commitPullSecrets(objects: readonly KubeObject[], context: FullContext): Promise<void> {
  const state = context.record.runState();
  const done = applied.get(state) ?? new Set<string>();
  const secrets = (await pullSecretsFor(objects, context)).filter((one) => !done.has(keyOf(refOf(one))));
  if (secrets.length === 0) return;
  // That is about the step's own objects.
  const { hasApplied } = state;
  await commitObjects(await propose(secrets, context), context);
  state.hasApplied = hasApplied;
  for (const secret of secrets) applied.set(state, done.add(keyOf(refOf(secret))));
}

function propose(secrets: readonly KubeObject[], context: FullContext) {
  const items = secrets.map((object) => ({ object, source: "the registry's login" }));
  return proposeObjects(items, { adopt: false }, context);
}
