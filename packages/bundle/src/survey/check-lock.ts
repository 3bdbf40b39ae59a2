import { groupBy, sortedBy, type Plan } from '#core';
import { isRemoteSource } from '#kube';
import {
  describeSource,
  identityOf,
  keyOfSource,
  kubernetesOf,
  listSources,
  type Identity,
  type Lock,
} from '#engine';
import { loginOf } from './pin.ts';
import { pinTools } from './pin-tools.ts';
import { underEachPreset, type SurveyOptions } from './presets.ts';

/** One use of a source that `lock` would pin. */
export interface Wanted {
  readonly identity: Identity;
  /** A pin of its address is there, and agrees with all that the plan says. */
  readonly isPinned: boolean;
  /** The step that uses it. */
  readonly id: string;
  readonly login: string;
}

/** What a plan asks of its lock. */
export interface Wants {
  readonly sources: readonly Wanted[];
  /** The steps that have sources which cannot be pinned. */
  readonly open: ReadonlySet<string>;
}

/** One way in which a lock is stale. */
export interface Difference {
  readonly type: 'missing' | 'unused' | 'changed';
  readonly subject: string;
  readonly detail?: string;
}

/** How the plan has moved since it was locked. It asks no repository, so a newer version there makes no difference. */
export async function checkLock(
  plan: Plan<unknown>,
  options: SurveyOptions,
  lock: Lock,
): Promise<Difference[]> {
  const [sources, open] = [[] as Wanted[], new Set<string>()];
  await underEachPreset(plan, options, async (preview) => {
    const store = kubernetesOf(preview.session).sources;
    const [steps, tools] = [await listSources(preview.nodes, preview), await pinTools(preview)];
    for (const id of [
      ...steps.flatMap(({ node, gap }) => (gap ? node.step.id : [])),
      ...tools.unpinned.keys(),
    ])
      open.add(id);
    const uses = steps.flatMap((one) =>
      one.sources.filter(isRemoteSource).map((source) => ({ id: one.node.step.id, source })),
    );
    for (const { id, source } of [...uses, ...tools.uses]) {
      if (store.holdsSecret(source)) open.add(id);
      else
        sources.push({
          id,
          identity: identityOf(source),
          login: loginOf(source),
          isPinned: (await store.pinOf(source)) !== undefined,
        });
    }
  });
  return differencesOf(lock, { sources, open });
}

export function differencesOf(
  { sources: pins, unpinned = {} }: Lock,
  { sources, open }: Wants,
): Difference[] {
  const byKey = groupBy(sources, ({ identity }) => keyOfSource(identity));
  const unused = new Set(pins.filter((pin) => !byKey.has(keyOfSource(pin))));
  const [differences, mayBeOpen] = [[] as Difference[], new Set(open)];

  for (const [key, uses] of byKey) {
    const { identity } = uses.find(({ isPinned }) => !isPinned) ?? {};
    if (!identity) continue;
    const subject = describeSource(identity);
    const old = [...unused].find((pin) => keyOfSource(addressOf(pin)) === keyOfSource(addressOf(identity)));
    // Only its server can tell whether two logins get the same content.
    const isLeftOut =
      new Set(uses.map(({ login }) => login)).size > 1 && uses.every(({ id }) => Object.hasOwn(unpinned, id));
    if (pins.some((pin) => keyOfSource(pin) === key))
      differences.push({ type: 'changed', subject, detail: 'the plan asks for other content' });
    else if (isLeftOut) for (const { id } of uses) mayBeOpen.add(id);
    else if (old && unused.delete(old))
      differences.push({
        type: 'changed',
        subject: describeSource(addressOf(identity)),
        detail: changeOf(old, identity),
      });
    else differences.push({ type: 'missing', subject });
  }
  for (const pin of unused) differences.push({ type: 'unused', subject: describeSource(pin) });

  for (const id of new Set([...open, ...Object.keys(unpinned)])) {
    const [was, subject] = [Object.hasOwn(unpinned, id), `the step "${id}"`];
    if (!was) differences.push({ type: 'changed', subject, detail: 'it has a source that cannot be pinned' });
    else if (!mayBeOpen.has(id))
      differences.push({ type: 'changed', subject, detail: 'it is no longer unpinned' });
  }
  return sortedBy(differences, ({ subject }) => subject);
}

/** What stays the same when a chart's range or a kustomization's files change. */
function addressOf(identity: Identity): Identity {
  if ('chart' in identity) return { chart: identity.chart, repo: identity.repo };
  return 'url' in identity ? identity : { kustomization: identity.kustomization };
}

function changeOf(from: Identity, to: Identity): string {
  if (!('chart' in from && 'chart' in to)) return 'its files have changed';
  return `${from.range ?? 'any version'} -> ${to.range ?? 'any version'}`;
}
