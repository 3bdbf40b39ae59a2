import type { AnyDefinition } from '../plan/definition.ts';
import type { Node } from '../plan/graph.ts';
import type { OptionSchemas } from '../plan/option-schemas.ts';
import type { BaseContext } from './context.ts';
import type { Session } from './session.ts';

/** What steps run on. To the core a cluster is an opaque target, and the platform gives it meaning. */
export interface Platform {
  /** The options that it adds to a plan, and to a run. */
  readonly planOptions: OptionSchemas;
  readonly runOptions: OptionSchemas;
  /** An output for the cluster of the steps that have no other. */
  readonly callerCluster?: unknown;
  /** The definition to run in place of a step's own. */
  substitute(definition: AnyDefinition): AnyDefinition;
  open(session: Session): OpenPlatform;
}

export interface OpenPlatform {
  /** Throws if the caller's settings do not fit the plan. It touches no cluster. */
  check(nodes: readonly Node[]): void;
  /** Throws if the caller's cluster is needed and cannot be had. It changes nothing. */
  preflight(nodes: readonly Node[], signal: AbortSignal): Promise<void>;
  /** Adds what steps on `target` need to `context`. Without a target, that is the caller's cluster. */
  extend(
    context: BaseContext,
    target: { readonly value: unknown } | undefined,
    definition: AnyDefinition,
  ): BaseContext;
  /** Sees each result of a step that provides a cluster, before anything runs there. */
  announce(cluster: unknown): void;
}
