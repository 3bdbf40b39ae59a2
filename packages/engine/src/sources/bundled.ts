import type { AnyDefinition, Awaitable, BaseContext, Session } from '#core';
import type { Relocation } from '../step/full-context.ts';
import type { Lock } from './lock-file.ts';

/** What a bundle brings to a run of its plan. */
export interface Bundled {
  /** In place of the lock file. */
  readonly lock?: Lock | undefined;
  /** A cache that has what `lock` pins. */
  readonly folder?: string;
  /** What each `prebuilt` step yields, by its id. */
  readonly results?: Readonly<Record<string, unknown>>;
  /** Runs a step's work while the bundle's files are whole. `reads`: the step has `sources`. */
  readonly guard?: <T>(work: () => Awaitable<T>, reads: boolean) => Promise<T>;
  /** Only where it holds images. */
  readonly relocation?: ((id: string, session: Session) => Promise<Relocation>) | undefined;
}

export function isPrebuilt(definition: AnyDefinition): boolean {
  return 'prebuilt' in definition && definition.prebuilt === true;
}

/** The definition to run in a bundle. */
export function asBundled(definition: AnyDefinition, bundle: Bundled | undefined): AnyDefinition {
  // The bundle has those images, and the engine of this machine may not.
  if (bundle?.relocation && definition.kind === 'kindCluster')
    return {
      ...definition,
      apply: (options, context) => definition.apply({ ...options, images: [] }, context),
    };
  const results = bundle?.results;
  if (!results || !isPrebuilt(definition)) return guarded(definition, bundle);
  const apply = (_options: unknown, { id }: BaseContext) => results[id];
  const { kind, cluster, publicResult } = definition;
  return {
    kind,
    cluster,
    publicResult,
    apply,
    read: (options, context) => ({ output: apply(options, context) }),
    diff: () => [],
  };
}

/** A step that found one of its files missing would take that for a change in the plan, and delete its objects. */
function guarded(definition: AnyDefinition, bundle: Bundled | undefined): AnyDefinition {
  const guard = bundle?.guard;
  if (!guard) return definition;
  const [{ diff }, reads] = [definition, 'sources' in definition];
  return {
    ...definition,
    apply: (options, context) => guard(() => definition.apply(options, context), reads),
    ...(diff && { diff: (options, context) => guard(() => diff(options, context), reads) }),
  };
}
