import {
  describeStep,
  hasPlaceholder,
  isSlipwayError,
  knownAfter,
  leavesOf,
  messageOf,
  withPrefix,
  type Node,
  type Preview,
  type ResolvedStep,
} from '#core';
import type { Source } from '#kube';
import type { StepDefinition } from '../step/define.ts';
import { fullContext, type FullContext } from '../step/full-context.ts';

/** The sources of one step, as far as they are known before a run. */
export interface StepSources {
  readonly node: Node;
  readonly sources: readonly Source[];
  /** Why it may have others. */
  readonly gap: string | undefined;
  /** Gives `work` the step's context, with no cluster. */
  inContext<T>(this: void, work: (context: FullContext) => Promise<T>): Promise<T>;
}

export function listSources(nodes: readonly Node[], preview: Preview): Promise<StepSources[]> {
  return Promise.all(
    nodes.filter((node) => hookOf(node, preview) !== undefined).map((node) => sourcesOfStep(node, preview)),
  );
}

async function sourcesOfStep(node: Node, preview: Preview): Promise<StepSources> {
  const { step } = node;
  // Sources depend neither on the namespace nor on the options that every step takes.
  const bare = { ...node, namespace: undefined, step: { ...step, common: {} } };
  const inContextOf =
    (resolved: ResolvedStep): StepSources['inContext'] =>
    async (work) =>
      (await preview.withContext(step, resolved, (context) => work(fullContext(context)))).value;
  let resolved: ResolvedStep | undefined;
  const nothing = (gap?: string) => ({
    node,
    sources: [],
    gap,
    inContext: inContextOf(resolved as ResolvedStep),
  });
  try {
    resolved = await preview.consider(bare, { withCluster: false });
    if (!resolved) return nothing();
    const { values } = resolved.options;
    const listed = await inContextOf(resolved)(
      async (context) => (await hookOf(node, preview)?.(values, context)) ?? [],
    );
    const sources = listed.map(withoutUnknownLogin).filter((source) => !isUnknown(source));
    const gap =
      sources.length < listed.length
        ? `a source is ${knownAfter(unknownOptionsOf(node, resolved, listed))}`
        : undefined;
    return { node, sources, gap, inContext: inContextOf(resolved) };
  } catch (error) {
    preview.session.halted.throwIfAborted();
    if (isSlipwayError(error) && error.code === 'NO_CLUSTER')
      return nothing('its sources are known only with its cluster');
    if (resolved && !resolved.options.unknown) throw withPrefix(describeStep(step), error);
    // Options may well make no sense while a step's `when` is false.
    return nothing(
      resolved ? `its sources are ${knownAfter(step.own)}` : preview.session.secrets.scrub(messageOf(error)),
    );
  }
}

/** In a bundle, a step that was done when that was made has none. */
function hookOf({ step }: Node, { session }: Preview) {
  return (session.substitute(step.definition) as StepDefinition<Record<string, unknown>, unknown>).sources;
}

/** A source is the same whoever fetches it, and may be in the cache. */
function withoutUnknownLogin(source: Source): Source {
  return 'credentials' in source && isUnknown(source.credentials)
    ? { ...source, credentials: undefined }
    : source;
}

function isUnknown(value: unknown): boolean {
  return leavesOf(value).some((leaf) => typeof leaf === 'string' && hasPlaceholder(leaf));
}

/** The options whose placeholders have got into these sources. */
function unknownOptionsOf({ step }: Node, { options }: ResolvedStep, sources: readonly Source[]): unknown[] {
  const texts = JSON.stringify(sources);
  const isInSources = (leaf: unknown) =>
    typeof leaf === 'string' && hasPlaceholder(leaf) && texts.includes(leaf.replace(/^\.\//, ''));
  return Object.keys(step.own)
    .filter((name) => leavesOf(options.values[name]).some(isInSources))
    .map((name) => step.own[name]);
}
