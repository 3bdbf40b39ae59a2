import type { AnyDefinition, Awaitable, BaseContext, Node, Session } from '#core';
import type { FullContext, Relocation } from '../step/full-context.ts';
import { traitsOf } from '../step/traits.ts';
import type { Lock } from './lock-file.ts';

/** What a bundle brings to a run of its plan. */
export interface Bundled {
  /** In place of the lock file. */
  readonly lock?: Lock | undefined;
  /** A cache that has what `lock` pins. */
  readonly folder?: string;
  /** What each `prebuilt` step yields, by its id. */
  readonly results?: Readonly<Record<string, unknown>> | undefined;
  /** The same of each plan that is a prerequisite, by its name, with the folder in which its relative paths start. */
  readonly prerequisites?: Readonly<
    Record<string, Pick<Bundled, 'lock' | 'results'> & { readonly cwd?: string }>
  >;
  /** Runs a step's work while the bundle's files are whole. `reads`: the step has `sources`. */
  readonly guard?: <T>(work: () => Awaitable<T>, reads: boolean) => Promise<T>;
  /** Only where it holds images. */
  readonly relocation?: ((context: FullContext, session: Session) => Promise<Relocation>) | undefined;
  /** Throws if its images cannot serve these steps. It changes nothing. `own` is the run of the bundle's own plan. */
  readonly check?: ((nodes: readonly Node[], session: Session, own?: Session) => Promise<void>) | undefined;
  /** The SHA-256 of its file. */
  readonly digest?: () => Promise<string>;
}

export function isPrebuilt(definition: AnyDefinition): boolean {
  return 'prebuilt' in definition && definition.prebuilt === true;
}

/** The definition to run in a bundle. */
export function asBundled(definition: AnyDefinition, bundle: Bundled | undefined): AnyDefinition {
  const { withoutImages } = traitsOf(definition);
  const results = bundle?.results;
  if (!results || !isPrebuilt(definition))
    return guarded(
      bundle?.relocation && withoutImages ? applyingWith(withoutImages, definition) : definition,
      bundle,
    );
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

/** The bundle has the step's images, and the container engine of this machine may not. */
function applyingWith(
  change: (options: Record<string, unknown>) => Record<string, unknown>,
  definition: AnyDefinition,
): AnyDefinition {
  return { ...definition, apply: (options, context) => definition.apply(change(options), context) };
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
