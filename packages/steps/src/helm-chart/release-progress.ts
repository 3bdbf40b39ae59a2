import { gunzipSync } from 'node:zlib';
import { sharedController } from '#core';
import { refOf, type BuiltIn, type ObjectRef, type StepContext, type Suspects } from '#kube';
import { placeOffline } from '../shared/placement.ts';
import type { HelmChartOptions } from './options.ts';
import { objectsIn } from './rendered.ts';

/** A release as Helm stores it. Helm saves it anew as each hook starts. */
interface StoredRelease {
  readonly manifest?: string;
  readonly hooks?: readonly {
    manifest: string;
    events: string[];
    last_run?: { phase?: string };
  }[];
}

/**
 * Follows a release through its own record while Helm works, to tell what Helm is blocked on: it says
 * nothing itself. Where the record cannot be read, there are no suspects.
 */
export function followRelease(
  release: string,
  firstRevision: number,
  options: HelmChartOptions,
  context: StepContext,
) {
  const lifetime = sharedController();
  let suspects: Suspects = {};

  const watching = context.kube
    .quietly()
    .withSignal(lifetime.signal)
    .watch(
      'secrets',
      { selector: `owner=helm,name=${release},status in (pending-install,pending-upgrade)` },
      ({ objects }) => {
        const record = objects.find(({ metadata }) => Number(metadata.labels?.version) >= firstRevision);
        // Once Helm has failed, what it was last blocked on is what to explain.
        if (record) suspects = suspectsIn(record, options, context);
        return undefined;
      },
    );
  watching.catch(() => {});
  return { suspects: () => suspects, stop: () => lifetime.abort() };
}

function suspectsIn(
  { data, metadata }: BuiltIn<'Secret'>,
  { wait }: HelmChartOptions,
  context: StepContext,
): Suspects {
  // Helm's own base64 is inside that of the Secret.
  const packed = Buffer.from(Buffer.from(data?.release ?? '', 'base64').toString(), 'base64');
  const { manifest = '', hooks = [] } = JSON.parse(gunzipSync(packed).toString()) as StoredRelease;
  const refsIn = (text: string): ObjectRef[] =>
    placeOffline(
      objectsIn(text).map(({ object }) => object),
      context.namespace,
    ).map(refOf);

  const action = metadata.labels?.status === 'pending-install' ? 'install' : 'upgrade';
  const [before, after] = [`pre-${action}`, `post-${action}`];
  const running = hooks.find((hook) => hook.last_run?.phase === 'Running');
  const [ref] = running ? refsIn(running.manifest) : [];
  // A hook of both events that has been preceded by no other may be in either, so the earlier is assumed.
  const hook = running && ref && { ref, event: running.events.includes(before) ? before : after };
  if (hook?.event !== after && wait !== 'helm') return { hook };

  const objects = refsIn(manifest).filter((one) => context.hasReadiness(one) && one.kind !== 'Service');
  if (hook?.event === after) return { hook, objects };
  // The record does not show that the last hook before the install has ended.
  const heldHooks = hooks
    .filter(({ events }) => events.includes(after))
    .flatMap((held) => refsIn(held.manifest));
  return { hook, objects, heldHooks, mayBeOld: action === 'upgrade' };
}
