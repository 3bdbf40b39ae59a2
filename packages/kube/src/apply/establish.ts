import { setTimeout as sleep } from 'node:timers/promises';
import { refOf, type KubeObject } from '../objects/object.ts';
import { awaitObjects } from '../readiness/await-objects.ts';
import type { StepContext } from '../sdk/context.ts';

/** A cluster with several API servers waits five seconds on purpose. */
const PATIENCE_MS = 10_000;
const NUDGE = 'slipway/nudge';

/** Waits until CRDs are served. */
export async function awaitEstablished(context: StepContext, crds: readonly KubeObject[]): Promise<void> {
  const unestablished = crds.filter((crd) => context.readiness(crd).state !== 'ready');
  if (unestablished.length === 0) return;
  const done = new AbortController();
  // The wait reports whatever is wrong.
  const nudging = keepNudging(context, unestablished, done.signal).catch(() => {});
  await context.wait((waiting) => awaitObjects(waiting, unestablished)).finally(() => done.abort());
  // A nudge that has worked must still be taken off.
  await nudging;
}

/** An API server that restarts after accepting a CRD's names forgets it for five minutes, or until it changes. */
async function keepNudging(context: StepContext, crds: readonly KubeObject[], signal: AbortSignal) {
  const kube = context.kube.quietly();
  for (;;) {
    await sleep(PATIENCE_MS, undefined, { signal });
    for (const ref of crds.map(refOf)) {
      const live = await kube.get(ref);
      if (!live || context.readiness(live).state !== 'pending') continue;
      for (const value of ['', null])
        await kube.patch(ref, { metadata: { annotations: { [NUDGE]: value } } });
    }
  }
}
