import { listSome, type Change } from '#core';
import {
  compareObjects,
  describeObject,
  describeRef,
  isSecret,
  satisfies,
  withEncodedData,
  type KubeObject,
} from '#kube';
import { assertStorable, deployedIn, eventsOf, hookObjectsOf, runsToEnd, type HelmRelease } from '#helm';
import { asChanges } from '#inventory';
import type { TentativeRefusal, VerifiedChange } from '../objects/tentative-refusal.ts';
import { verifyNamespace, verifyObjects, wouldStop, type Depth } from '../objects/verify.ts';
import type { DesiredRelease } from '../step/desired.ts';
import type { FullContext } from '../step/full-context.ts';
import { verifyCrds } from './crds.ts';
import { proposeDropped } from './dropped.ts';
import { whySkipped } from './hooks.ts';
import { errorFor, isOtherChart, type Refusal } from './plan-release.ts';
import type { Content, ReleaseChange } from './propose.ts';
import { keyOfObject, Release } from './release.ts';
import { busyError, describeRecovery } from './recover.ts';
import { ChartSource, renderRelease } from './source.ts';

const WAITS = {
  namespace: 'its namespace is terminating',
  uninstall: 'it is being uninstalled',
};

/** The change to a release, its CRDs, its objects and its hooks, as the server would take it. */
export async function verifyRelease(
  change: ReleaseChange,
  depth: Depth,
  context: FullContext,
): Promise<VerifiedChange[]> {
  const { action, refusal, content, recovery } = change;
  const release = new Release(change.options.name, context);
  const deployed = deployedIn(recovery.history)?.release;
  const recovered = describeRecovery(recovery);
  const error = refusal && errorFor(refusal, release.name);
  const { waitsFor, stored } = recovery;
  const stop = waitsFor === 'operation' ? busyError(stored, release) : error;
  const waiting = waitsFor && waitsFor !== 'operation' ? WAITS[waitsFor] : undefined;
  const note = waiting ?? (stop ? wouldStop(stop) : (noteOn(change) ?? recovered));
  const own: VerifiedChange = {
    ...describeRelease(
      release,
      deployed,
      content?.next ?? deployed,
      action === 'leave' && !recovered
        ? 'unchanged'
        : deployed || refusal?.code === 'foreign'
          ? 'update'
          : 'create',
    ),
    ...(note && { note }),
    idleHooks: content && idleHooksOf(action, content),
    tentative: error && { code: error.code, message: error.message, ...basisOf(refusal, release) },
  };
  if (content && action !== 'leave') await assertStorable(content.next);
  const changes: VerifiedChange[] = [
    ...(depth === 'all' ? await verifyNamespace(context) : []),
    ...(content ? await verifyCrds(content.crds, depth, context) : []),
    own,
    // The objects of someone else's release may have secrets in them, which this install could not mask.
    ...(content ? await verifyContent(change, content, depth, release) : []),
  ];
  // What stands in the way now may go with the operation that comes first.
  return recovery.waitsFor ? changes.map(({ tentative: _tentative, ...rest }) => rest) : changes;
}

/** For a cluster that does not exist yet. */
export async function guessRelease(desired: DesiredRelease, context: FullContext): Promise<Change[]> {
  const memory = {};
  await (await ChartSource.open(desired, undefined, memory, context)).checkSpelling();
  const objects = (await renderRelease(desired, context, memory)).filter(
    (object) => eventsOf(object).length === 0,
  );
  return [
    ...(await verifyNamespace(context)),
    describeRelease(new Release(desired.name, context), undefined, undefined, 'create'),
    ...objects.map((object) => ({ ...compareObjects(undefined, object), unverified: true })),
  ];
}

async function verifyContent(
  { action, recovery }: ReleaseChange,
  content: Content,
  depth: Depth,
  release: Release,
) {
  const { context } = release;
  const { objects, crds, hooks, isOwn } = content;
  if (!isOwn) return objects.changes.map(({ object }) => compareObjects(object, object));
  const verified = await verifyObjects(objects, depth, context);
  if (action === 'leave') return verified;

  // Each hook is made anew, so it is compared with that of the revision before.
  const olds = await release.place(hookObjectsOf(deployedIn(recovery.history)?.release.hooks));
  const before = new Map(olds.map(({ object }) => [keyOfObject(object), object]));
  const running = action === 'repair' ? hooks.filter((hook) => !whySkipped(hook)) : hooks;
  const first = action === 'install' ? 'pre-install' : 'pre-upgrade';
  const hookChanges = running.map(({ hook, object, live, doomed }): VerifiedChange => {
    const phase = hook.events?.includes(first) ? 'pre' : 'post';
    if (live && !doomed && satisfies(live, isSecret(object) ? withEncodedData(object) : object))
      return { ...compareObjects(object, object), phase };
    const effect = doomed ? 'recreate' : live ? 'update' : 'create';
    return {
      ...compareObjects(before.get(keyOfObject(object)), object),
      action: effect,
      note: 'it is a hook',
      phase,
    };
  });
  const present = { rules: {}, changes: crds.present.map(({ live }) => ({ object: live, source: '' })) };
  const { doomed } = await proposeDropped([objects, crds.applied, present], release);
  // A program that runs first may clear the way, as by deleting a StatefulSet whose fixed fields change.
  const runsFirst = running.some(({ hook, object }) => runsToEnd(object) && hook.events?.includes(first));
  const standing = verified.map(({ tentative, ...change }, index): VerifiedChange =>
    runsFirst && tentative?.restsOn !== 'plan' && objects.changes[index]?.decision?.action !== 'refuse'
      ? { ...change, phase: 'main' }
      : { ...change, phase: 'main', tentative },
  );
  return [...standing, ...hookChanges, ...doomed.flatMap((one) => asChanges(one, context))];
}

function idleHooksOf(action: ReleaseChange['action'], { next }: Content): VerifiedChange['idleHooks'] {
  const operation = action === 'install' ? '-install' : '-upgrade';
  return next.hooks
    ?.filter(({ events = [] }) => !events.some((event) => event.endsWith(operation)))
    .map(({ kind, name, events = [] }) => ({ kind, name, events }));
}

function noteOn({ action, content }: ReleaseChange): string | undefined {
  return action === 'repair' && content?.drifted.length ? describeDrift(content.drifted) : undefined;
}

export function describeDrift(drifted: readonly KubeObject[]): string {
  return `drift to repair: ${listSome(drifted.map(describeObject), 5)}`;
}

function basisOf(refusal: Refusal, { ref }: Release): Omit<TentativeRefusal, 'code' | 'message'> {
  switch (refusal.code) {
    case 'emptied':
      return { restsOn: 'plan' };
    case 'downgrade':
      return { restsOn: 'flags', ignoresPlaceholders: true };
    case 'shared':
      return { restsOn: 'object', objects: [ref] };
    case 'foreign':
      return {
        restsOn: 'object',
        objects: [ref],
        ignoresPlaceholders: isOtherChart(refusal) || refusal.dropped.length > 0,
      };
    case 'orphaned':
    case 'values':
      return { restsOn: 'object', objects: [ref], ignoresPlaceholders: true };
    case 'other-chart':
      return { restsOn: 'object', objects: [ref, ...refusal.objects] };
    case 'keys':
    case 'hook':
      return { restsOn: 'object' };
  }
}

/** Values are left out, since nothing says which of them are secret. What they change shows in the objects. */
function describeRelease(
  { ref }: Release,
  before: HelmRelease | undefined,
  after: HelmRelease | undefined,
  action: string,
): Change {
  const { apiVersion, kind, ...metadata } = ref;
  const view = (one: HelmRelease | undefined) => ({
    apiVersion,
    kind,
    metadata,
    ...(one && { chart: `${one.chart.metadata.name} ${one.chart.metadata.version}` }),
  });
  return {
    action,
    object: describeRef(ref),
    ...(before && { before: view(before) }),
    after: view(after),
    ...(!after && { unverified: true }),
  };
}
