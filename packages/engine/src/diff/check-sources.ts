import {
  describeStep,
  isSlipwayError,
  listSome,
  Preview,
  SlipwayError,
  withPrefix,
  type Node,
  type Session,
} from '#core';
import { isRemoteSource, type RemoteSource } from '#kube';
import type { KubernetesOptions } from '../session/options.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { DigestError, type SourceStore } from '../sources/store.ts';
import { listSources, type StepSources } from '../sources/step-sources.ts';
import { ancestorsOf, mayPublish } from './proposal.ts';

/** Fetches what the lock file pins before any step starts, so that what has changed or is missing stops nothing half-way. */
export async function checkSources(
  nodes: readonly Node[],
  store: SourceStore,
  session: Session,
  { frozen, offline }: KubernetesOptions,
): Promise<void> {
  if (!(await store.isStrict())) return;
  const preview = new Preview(nodes, session, { withoutClusters: true, isSilent: true });
  const faults: SlipwayError[] = [];
  const check = async ({ node, inContext }: StepSources, source: RemoteSource) => {
    const isPinned = (await store.pinOf(source)) !== undefined;
    // Which version of such a chart is meant, only its release can tell.
    const followsRelease = source.type === 'chart' && source.version === undefined;
    if (!isPinned && !frozen && (!offline || followsRelease)) return;
    await inContext((context) => store.fetch(source, context)).catch(async (error: unknown) => {
      const isCertain =
        error instanceof DigestError || (isSlipwayError(error) && error.code === 'NOT_LOCKED');
      const mayBeNeedless =
        (await preview.holds(node)) !== true || (!offline && ancestorsOf(node).some(mayPublish));
      if (isCertain || !mayBeNeedless) faults.push(withPrefix(describeStep(node.step), error));
    });
  };
  const steps = await listSources(nodes, preview);
  await store.compareWith(steps);
  await Promise.all(
    steps.flatMap((step) =>
      step.sources.filter(isRemoteSource).map((source) => session.limit(check, step, source)),
    ),
  );
  session.halted.throwIfAborted();
  for (const { node, gap } of frozen ? steps : [])
    if (gap)
      session.emit({
        type: 'warning',
        id: node.step.id,
        message: `${gap}, so --frozen can check it only then`,
      });
  if (faults[0])
    throw new SlipwayError(
      faults[0].code,
      listSome(faults.map(({ message }) => message).toSorted(), 20, '\n'),
    );
}

/** For `diff` and `render`, which fetch each source only as its step asks for it. */
export async function compareSources({ nodes, session }: Preview): Promise<void> {
  const store = kubernetesOf(session).sources;
  if (!(await store.isStrict())) return;
  const preview = new Preview(nodes, session, { withoutClusters: true, isSilent: true });
  await store.compareWith(await listSources(nodes, preview));
}
