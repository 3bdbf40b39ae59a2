import { describeStep, withPrefix, type Host, type Plan } from '#core';
import { isRemoteSource, type RemoteSource, type Source } from '#kube';
import {
  identityOf,
  keyOfSource,
  kubernetesOf,
  listSources,
  type Lock,
  type Pin,
  type StepSources,
} from '#engine';
import { BUNDLE } from '#platform';
import { fetchTools, pinTools, SECRET_ADDRESS, type FetchedTool } from './pin-tools.ts';
import { underEachPreset, type SurveyOptions } from './presets.ts';

/** All that a plan can reach. */
export interface Pinned {
  readonly lock: Lock;
  /** What the lock pins, by digest, apart from tools. */
  readonly contents: ReadonlyMap<string, Buffer>;
  readonly tools: readonly FetchedTool[];
  readonly uses: readonly { readonly id: string; readonly source: Source }[];
}

/** Fetches every remote source. What the lock file pins stays as it is, unless `upgrade` is set. `platform` is a bundle's. */
export async function pinSources(
  plan: Plan<unknown>,
  { upgrade, ...options }: SurveyOptions,
  platform?: Host,
): Promise<Pinned> {
  // By source, and then by login.
  const pins = new Map<string, Map<string, Promise<Pin>>>();
  const contents = new Map<string, Buffer>();
  const unpinned = new Map<string, string>();
  const uses: Pinned['uses'][number][] = [];
  const [toolPins, tools] = [new Map<string, Pin>(), [] as FetchedTool[]];

  await underEachPreset(plan, upgrade ? { ...options, [BUNDLE]: {} } : options, async (preview) => {
    const { nodes, session } = preview;
    const store = kubernetesOf(session).sources;
    const pin = async (source: RemoteSource, { node, inContext }: StepSources): Promise<Pin> => {
      const { bytes, sha256, version } = await inContext((context) =>
        store.fetch(source, context, { afresh: true }),
      ).catch((error: unknown) => {
        throw withPrefix(describeStep(node.step), error);
      });
      contents.set(sha256, bytes);
      return { ...identityOf(source), ...(version && { version }), sha256 };
    };

    const steps = await listSources(nodes, preview);
    await store.compareWith(steps);
    for (const step of steps) {
      const { id } = step.node.step;
      if (step.gap) unpinned.set(id, step.gap);
      for (const source of step.sources) uses.push({ id, source });
      for (const source of step.sources.filter(isRemoteSource)) {
        if (store.holdsSecret(source)) {
          unpinned.set(id, SECRET_ADDRESS);
          continue;
        }
        const [key, login] = [keyOf(source), loginOf(source)];
        const byLogin = pins.get(key) ?? new Map<string, Promise<Pin>>();
        if (!byLogin.has(login)) pins.set(key, byLogin.set(login, session.limit(pin, source, step)));
      }
    }
    await Promise.all([...pins.values()].map((byLogin) => answersTo(byLogin.values())));

    const ofTools = await pinTools(preview);
    for (const one of ofTools.pins) toolPins.set(keyOfSource(one), one);
    for (const [id, why] of ofTools.unpinned) unpinned.set(id, why);
    uses.push(...ofTools.uses);
    await fetchTools(ofTools.steps, preview, platform, tools);
  });

  const sources: Pin[] = [];
  for (const [key, byLogin] of pins) {
    const found = await answersTo(byLogin.values());
    if (new Set(found.map(({ sha256 }) => sha256)).size === 1) sources.push(...found.slice(0, 1));
    else
      for (const { id, source } of uses)
        if (isRemoteSource(source) && keyOf(source) === key)
          unpinned.set(id, "a source's content differs between the plan's logins");
  }
  const pinned = new Set(sources.map(({ sha256 }) => sha256));
  return {
    lock: {
      sources: [...sources, ...[...toolPins].flatMap(([key, pin]) => (pins.has(key) ? [] : pin))],
      unpinned: Object.fromEntries(unpinned),
    },
    contents: new Map([...contents].filter(([sha256]) => pinned.has(sha256))),
    tools,
    uses,
  };
}

/** One login that works is enough, since a step's own may be known only during the run. */
async function answersTo(logins: Iterable<Promise<Pin>>): Promise<Pin[]> {
  const tries = [...logins];
  const answers = (await Promise.allSettled(tries)).flatMap((one) => ('value' in one ? one.value : []));
  return answers.length > 0 ? answers : Promise.all(tries);
}

export function loginOf(source: RemoteSource): string {
  return JSON.stringify(['credentials' in source && source.credentials]);
}

function keyOf(source: RemoteSource): string {
  return keyOfSource(identityOf(source));
}
