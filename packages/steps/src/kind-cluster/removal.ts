import { findInstalls, type StepContext } from 'slipway/define';
import type { Kube } from 'slipway/kube';
import { listSome } from '../shared/phrases.ts';
import { makerOf } from './drift.ts';
import { lookFor } from './existence.ts';
import type { Kind } from './kind.ts';
import { Registry } from './registry.ts';
import { registryName } from './registry-rules.ts';

const NEEDS_PURGE = 'only --purge deletes it';

/**
 * Deletes the cluster if this install made it, a purge was asked for, and no other install is in it. A registry that
 * Slipway made goes with its cluster, or else by the same rule, whether or not the plan still asks for it.
 */
export async function deleteIfOwn(name: string, kind: Kind, context: StepContext): Promise<void> {
  const { lock, remains, nodes, isUnfinished, exists } = await lookFor(name, context);
  const kube = exists ? context.connect(await kind.cluster()).quietly() : undefined;
  const registry = new Registry(name, context);
  const own = await registry.findOwn();
  const [ofCluster, ofRegistry] = [`kind cluster "${name}"`, `registry "${registryName(name)}"`];
  const whyKeep = async (maker: string | undefined) =>
    whoseElse(maker, context) ??
    (kube && (await whoElseIsIn(kube, context))) ??
    (context.purge ? undefined : NEEDS_PURGE);

  const { annotation } = context.record.install;
  const reason = await whyKeep(kube ? await makerOf(kube) : annotation);
  if (nodes.length > 0 && reason) context.kept(ofCluster, reason);
  else if (nodes.length > 0) {
    await lock.take(remains);
    try {
      await kind.delete();
    } finally {
      await lock.release({ isFinished: true });
    }
    context.removed(ofCluster);
  }

  if (!own) return;
  const hasGone = (exists || isUnfinished) && !reason;
  const ownReason = hasGone ? undefined : await whyKeep(own.madeBy ?? annotation);
  if (ownReason) return context.kept(ofRegistry, ownReason);
  await registry.remove(kube && !hasGone ? { kube, nodes } : undefined);
  context.removed(ofRegistry);
}

function whoseElse(maker: string | undefined, { record }: StepContext): string | undefined {
  if (maker === record.install.annotation) return undefined;
  return maker
    ? `the install "${maker.split('/').at(-1)}" made it`
    : 'it was there before, and Slipway did not make it';
}

async function whoElseIsIn(kube: Kube, { record }: StepContext): Promise<string | undefined> {
  const { name, stateNamespace } = record.install;
  const others = (await findInstalls(kube))
    .filter((other) => other.name !== name || other.stateNamespace !== stateNamespace)
    .map((other) => `"${other.name}"`);
  return others.length > 0 ? `it also holds ${listSome([...new Set(others)], 5)}` : undefined;
}
