import { startSandbox, type Sandbox } from 'slipway/testing';
import { objectsOf } from './documents.ts';
import { judge } from './judge.ts';
import { randomnessOf, render } from './random.ts';
import { FAILING_IMAGE, type Scenario } from './scenario.ts';
import { Side } from './side.ts';
import { snapshotsOf, type Snapshot } from './snapshot.ts';

/** A cluster for each tool. So both use the same names, also for what has no namespace. */
export interface Pair {
  readonly helm: Sandbox;
  readonly slipway: Sandbox;
  readonly kubeVersion: string;
  stop(this: void): Promise<unknown>;
}

export interface Comparison {
  /** Each is given once, with the first stage that shows it. */
  readonly unexpected: readonly string[];
  /** The names of the known differences that were seen. */
  readonly known: readonly string[];
  /** For each stage that was played. They end where Helm does not do what the stage is for. */
  readonly snapshots: { readonly helm: readonly Snapshot[]; readonly slipway: readonly Snapshot[] };
  /** Why the stages have ended early. */
  readonly helmError: string | undefined;
}

export async function startPair(): Promise<Pair> {
  // Helm's many short runs take less time if they collect no garbage.
  Object.assign(process.env, { GOGC: 'off', GOMEMLIMIT: '512MiB' });
  const [helm, slipway] = await Promise.all([startSandbox(), startSandbox()]);
  for (const sandbox of [helm, slipway]) {
    sandbox.pods({ image: FAILING_IMAGE }).crash({ log: 'failing on purpose' });
    sandbox.loadBalancer('192.0.2.1');
  }
  const stop = () => Promise.all([helm.stop(), slipway.stop()]);
  return { helm, slipway, kubeVersion: await helm.kube.version(), stop };
}

/** Plays the stages with Helm on one cluster, and as the scenario says on the other, and compares after each. */
export async function compare(pair: Pair, scenario: Scenario, rendering?: string): Promise<Comparison> {
  const first = rendering ?? (await render(scenario, pair.kubeVersion));
  const objects = objectsOf(first);
  const sides = [new Side(pair.helm, scenario, objects), new Side(pair.slipway, scenario, objects)] as const;
  const [theirs, ours] = sides;
  let helmError: string | undefined;
  await Promise.all(sides.map((side) => side.prepare()));
  try {
    for (const stage of scenario.stages) {
      const [{ error, rollbackError }] = await Promise.all([
        theirs.play(stage, 'helm'),
        ours.play(stage, stage.by),
      ]);
      const shouldFail = stage.action === 'failed upgrade' || stage.action === 'rollback';
      if (shouldFail === (error !== undefined) && !rollbackError) continue;
      helmError = `${stage.action}: ${rollbackError ?? error ?? 'it did not fail'}`;
      break;
    }
  } finally {
    await Promise.all(sides.map((side) => side.cleanUp()));
  }

  // Only now, so that a time of day in the chart has moved on.
  const randomness = randomnessOf(first, await render(scenario, pair.kubeVersion));
  const played = (side: Side) =>
    snapshotsOf(side.observations.slice(0, helmError ? -1 : undefined), randomness);
  const [helm, slipway] = await Promise.all([played(theirs), played(ours)]);
  return { ...judge(scenario.stages, sides, { helm, slipway }), snapshots: { helm, slipway }, helmError };
}
