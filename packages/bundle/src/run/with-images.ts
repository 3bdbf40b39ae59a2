import {
  actionsOf,
  all,
  checkedGraph,
  makePlan,
  optionsOf,
  runsOnNoCluster,
  withActions,
  type Output,
  type Plan,
  type Session,
} from '#core';
import type { Cluster } from '#kube';
import { defineStep, type Bundled, type FullContext } from '#engine';
import { platformFor } from '#platform';
import type { ImageFile } from '../file/image-file.ts';
import {
  destinationIn,
  destinationInputs,
  toDestination,
  usernameFor,
  type DestinationValues,
} from '../registry/destination.ts';
import { Registry } from '../registry/push.ts';
import { checkImages } from './check.ts';
import { assertHasPassword, defineDelivery, loginStep } from './delivery.ts';
import { readArchitecture, type ArchitectureChoice } from './nodes.ts';
import { relocationTo } from './relocation.ts';

const PUSH_LIMIT = '2h';

/** The plan with a step that delivers the images to each cluster that uses any, and the way to point pods at them. */
export async function withImages(
  plan: Plan,
  file: ImageFile,
): Promise<{ plan: Plan } & Pick<Bundled, 'relocation' | 'check'>> {
  const inputs = destinationInputs();
  const { password, ...plain } = inputs;
  const { registry, user, pullSecret } = inputs;
  const login = loginStep('bundle.login', {
    password,
    when: all({ registry, user, pullSecret }).map((now) => usernameFor(now) !== undefined && !now.pullSecret),
  });
  let namespaces: readonly string[] = [];
  const deliver = defineDelivery(file, () => namespaces);

  const options = optionsOf(plan);
  const nodes = await checkedGraph(withActions(plan), {}, platformFor({}));
  // The steps of a plan that is a prerequisite have ids under that of the step which needs it.
  const isUser = (id: string) => file.users.some((one) => one === id || one.startsWith(`${id}/`));
  const users = nodes.filter(({ step }) => isUser(step.id) && !runsOnNoCluster(step.definition));
  const clusters = new Set(users.map(({ cluster }) => cluster));
  if (clusters.size === 0 || file.users.includes(plan.name)) clusters.add(options.cluster);
  const deliveries = ([...clusters] as (Output<Cluster> | undefined)[]).map((cluster, index) =>
    deliver(`bundle.images${index === 0 ? '' : `-${index + 1}`}`, {
      registry,
      settings: Object.values(plain),
      after: login,
      ...(cluster && { cluster, when: cluster.map((one) => one !== undefined) }),
      timeout: PUSH_LIMIT,
    }),
  );
  // A registry may have lost an image that only an action uses.
  const actions = Object.entries(actionsOf(plan)).map(([name, action]) => [
    name,
    { ...action, steps: [login, deliveries, action.steps ?? []] },
  ]);

  const archOf = archFinder(file);
  return {
    plan: makePlan(plan.name, {
      ...options,
      steps: [deliveries, options.steps ?? []],
      actions: Object.fromEntries(actions),
    }),
    relocation: async (context, session) =>
      relocationTo(destinationIn(inputs, session), file, {
        secretName: `${context.record.install.name}-registry`,
        arch: await archOf(context, session),
        isLenient: !context.hasCluster,
      }),
    async check(running, session, own = session) {
      namespaces = await checkImages(running, destinationIn(inputs, own), file, session);
    },
  };
}

/** A plan that only pushes the images, and needs no cluster. */
export function pushPlan(name: string, file: ImageFile): Plan {
  const push = defineStep<DestinationValues, undefined>({
    kind: 'images',
    cluster: 'none',
    publicResult: true,
    validate: ({ user, password }) => assertHasPassword(user !== undefined && password === undefined),
    async apply(values, context) {
      await (await Registry.open(file, toDestination(values), [], context)).fill();
      return undefined;
    },
  });
  return makePlan(name, { steps: push('bundle.images', { ...destinationInputs(), timeout: PUSH_LIMIT }) });
}

/** It asks each cluster of a run once. */
function archFinder({ platforms }: ImageFile) {
  const known = new WeakMap<Session, Map<string, Promise<ArchitectureChoice>>>();
  return async (context: FullContext, session: Session): Promise<string | undefined> => {
    if (!context.hasCluster) return undefined;
    const [byServer, { server }] = [
      known.get(session) ?? new Map<string, Promise<ArchitectureChoice>>(),
      await context.kube.cluster(),
    ];
    const reading = byServer.get(server) ?? readArchitecture(platforms, context);
    known.set(session, byServer.set(server, reading));
    // The step that has asked first may have been cancelled.
    const choice = await reading.catch(() => readArchitecture(platforms, context));
    return choice.action === 'keep' ? choice.arch : undefined;
  };
}
