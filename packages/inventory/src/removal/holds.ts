import pLimit from 'p-limit';
import { messageOf } from '#core';
import {
  holdsData,
  isBuiltInGroup,
  isContainer,
  isCrd,
  isSecret,
  keyOf,
  refOf,
  type BuiltIn,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import { installsNeeding } from '../ownership/needs.ts';
import { isObject, type RecordedResource } from '../ownership/resource.ts';
import type { RecordContext } from '../record/step-record.ts';
import { Lookout, policyOf } from './lookout.ts';
import { lookAround, sight } from './observe.ts';
import { instancesOf } from './occupants.ts';
import { isLongRunning, isOperatorsOwn, isRbac } from './operators.ts';
import { planHolds, type HoldFacts, type Holds } from './plan-holds.ts';
import { decide, planRemoval, type Decided } from './plan-removal.ts';
import type { Reason } from './reasons.ts';

export interface Teardown {
  readonly leaving: ReadonlySet<string>;
  readonly isDue: (resource: RecordedResource) => boolean;
  /** The steps that stand for a prerequisite. */
  readonly prerequisites?: readonly string[];
  /** Whether a release stays for its other owners, and its parts with it. */
  readonly isShared?: (parent: ObjectRef) => Promise<boolean>;
  /** The install is itself a prerequisite, so any resource keeps its operator, unless that is going by this. */
  readonly isGoingWithUser?: (resource: KubeObject) => boolean;
}

/** Which steps must stay whole, and what would become of each object that is due. It changes nothing. */
export async function findHolds(
  teardown: Teardown,
  context: RecordContext,
): Promise<{ holds: Holds; decided: Decided[] }> {
  const { leaving, isDue, prerequisites = [], isShared } = teardown;
  const [entries, policy] = [await context.record.peek(), policyOf(context)];
  const recorded = [...new Set(entries.all.flatMap(({ step }) => entries.resourcesOf(step)))].filter(
    isObject,
  );
  const due = recorded.filter(isDue);
  const lookAtOthers = async () => {
    const sighted = await sight(
      due.filter((one) => !isContainer(one)),
      context,
    );
    return lookAround(sighted, context, { isDue, isAhead: true });
  };
  // Namespaces and CRDs hold nothing up, and to look into them takes long.
  const [others, containers] = await Promise.all([lookAtOthers(), sight(due.filter(isContainer), context)]);
  const decided = planRemoval([...containers, ...others], policy);

  const staying = new Map<string, Reason>();
  for (const one of decided) {
    const reason = whyStepStays(one, context);
    const { origin, parent } = one.resource;
    if (!reason || (origin !== 'made' && parent && (await isShared?.(parent)))) continue;
    for (const step of entries.stepsWith(one.resource))
      if (staying.get(step)?.code !== 'needed') staying.set(step, reason);
  }

  const mayLoseOperator =
    decided.some(({ resource }) => isLongRunning(resource)) || prerequisites.some((one) => leaving.has(one));
  const operated = mayLoseOperator
    ? await findOperated(recorded, decided, teardown, context)
    : NOTHING_OPERATED;
  return {
    holds: planHolds({ entries: entries.all, leaving, staying, prerequisites, ...operated }),
    decided,
  };
}

const NOTHING_OPERATED = { installed: [], resources: [], kinds: [] };

function whyStepStays({ live, decision }: Decided, { record }: RecordContext): Reason | undefined {
  if (!live || (decision.verdict !== 'delete' && decision.verdict !== 'keep')) return undefined;
  const installs = installsNeeding(live, record.install);
  if (installs.length > 0) return { code: 'needed', installs };
  return decision.verdict === 'keep' && decision.reason.code === 'unchecked' && !isSecret(live)
    ? decision.reason
    : undefined;
}

/** The custom resources that would be left without an operator, and what shows which that is. */
async function findOperated(
  recorded: readonly RecordedResource[],
  decided: readonly Decided[],
  { isDue, isGoingWithUser }: Teardown,
  context: RecordContext,
): Promise<Pick<HoldFacts, 'installed' | 'resources' | 'kinds'>> {
  const isCustom = (one: ObjectRef) => !isBuiltInGroup(one.apiVersion);
  const isOfInterest = (one: ObjectRef) => isCustom(one) || isCrd(one) || isLongRunning(one) || isRbac(one);
  const wanted = await sight(
    recorded.filter((one) => isOfInterest(one) && !isDue(one)),
    context,
  );
  const doomed = decided.flatMap(({ live, decision }) => (live && decision.verdict === 'delete' ? live : []));
  const lookout = await Lookout.open(context, {}, doomed);
  const { entries, owners, policy, kube } = lookout;
  const objects = [...decided, ...wanted].flatMap((one) =>
    one.live && isOfInterest(one.resource) && decide(one, policy).verdict !== 'leave' ? one.live : [],
  );
  const due = new Set(decided.map(({ live }) => live));
  const withSteps = (live: KubeObject) => ({ live, steps: entries.stepsWith(refOf(live)) });

  const keptForData = new Set(
    decided.flatMap(({ resource, decision }) =>
      decision.verdict === 'keep' && decision.reason.code !== 'data' ? keyOf(resource) : [],
    ),
  );
  const needsOperator = async (live: KubeObject) => {
    if (!(await owners.stays(live, (one) => lookout.isGoing(one) || isGoingWithUser?.(one) === true)))
      return false;
    const isData = holdsData(live) || keptForData.has(keyOf(refOf(live)));
    if (isOperatorsOwn(live) && !lookout.isOurs(live)) return isData && !policy.purge;
    return isData || isGoingWithUser !== undefined;
  };

  const resources = new Map(
    objects.filter((one) => isCustom(refOf(one))).map((one) => [one.metadata.uid, one]),
  );
  const kinds = await pLimit(8).map(objects.filter(isCrd), async (crd) => {
    const { group, names } = (crd as BuiltIn<'CustomResourceDefinition'>).spec;
    const kind = { apiVersion: `${group}/`, kind: names.kind, steps: withSteps(crd).steps };
    try {
      for (const one of await instancesOf(crd, kube)) resources.set(one.metadata.uid, one);
      return kind;
    } catch (error) {
      context.signal.throwIfAborted();
      return { ...kind, unlisted: policy.purge ? undefined : messageOf(error) };
    }
  });
  const needy = await pLimit(8).map(resources.values(), async (one) =>
    (await needsOperator(one)) ? [one] : [],
  );
  return {
    installed: objects.map((live) => ({ ...withSteps(live), isDue: due.has(live) })),
    resources: needy.flat().map(withSteps),
    kinds,
  };
}
