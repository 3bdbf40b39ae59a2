import type { Failure, Removed } from '../events/result.ts';
import type { LeftOut } from '../inputs/secret-notes.ts';
import type { ReadBack } from '../inputs/trace.ts';
import type { Evaluated } from '../output/evaluate.ts';
import type { Node } from '../plan/node.ts';
import type { VendorTool } from '../process/vendor-tool.ts';
import type { RunnerContext } from '../step/context.ts';
import type { InputSpec, StepSpec } from '../step/spec.ts';
import type { RemovalStep } from './removal-step.ts';

/** The steps that are to run. `results` fills as they end. */
export interface Installing {
  readonly nodes: readonly Node[];
  readonly results: ReadonlyMap<StepSpec, Evaluated>;
  /** Does more work in the name of a step that has finished. If that fails, the run does: `Step "web" VERB`. */
  aside(this: void, work: RemovalStep, verb: string): Promise<void>;
}

/** A step's cluster. Without one, that is the caller's. */
export type Target = { readonly value: unknown } | undefined;

/** A step's place in the record. */
export interface StepMemory {
  readonly memo: string | undefined;
  remember(memo: string | undefined): Promise<void>;
  /** The step does not run this time, and still holds all that it did. `memo` replaces its memo. */
  retain(memo: string | undefined): Promise<void>;
}

/** What the steps of one session need of the platform. */
export interface OpenPlatform {
  /** A sandbox takes the place of every cluster. */
  readonly isSandboxed: boolean;
  /** Throws if the caller's settings do not fit the plan. It touches no cluster. */
  check(nodes: readonly Node[]): void;
  /** Throws if the caller's cluster is needed and cannot be had. It changes nothing. */
  preflight(nodes: readonly Node[], signal: AbortSignal): Promise<void>;
  /** Throws if a source of these steps cannot be had as it is pinned. It changes nothing. */
  checkSources(nodes: readonly Node[]): Promise<void>;
  /** Throws if a vendor's program that these steps are sure to run cannot be had. It changes nothing. */
  fetchTools(nodes: readonly Node[]): Promise<void>;
  /** The path of a vendor's program, which is fetched for the step `id` unless the run has it. */
  fetchTool(tool: VendorTool, id: string): Promise<string>;
  begin(run: Installing): void;
  /** Holds a step back until the steps of its cluster have had their dry runs, which may add to `session.refusals`. */
  awaitDryRuns(node: Node): Promise<void> | undefined;
  /** Takes the lock of the step's cluster, if the step needs it. It answers at once where it does not. */
  enter(node: Node, target: Target, namespace: string): Promise<StepMemory | undefined> | undefined;
  /** The step's memo, read without the lock. */
  recall(node: Node, target: Target): Promise<string | undefined>;
  /** The inputs that an earlier run was given, read without the lock. */
  recallInputs(nodes: readonly Node[]): Promise<Readonly<Record<string, unknown>>>;
  /** Reads the installed version without the lock, and gives it to the session. */
  recallVersion(nodes: readonly Node[]): Promise<void>;
  /** Looks for the values of secret inputs in what is installed. */
  readBackInputs(nodes: readonly Node[], wanted: readonly LeftOut[]): Promise<Map<InputSpec, ReadBack>>;
  /** Adds what steps on `target` need to `context`. Without a target, that is the caller's cluster. */
  extend(
    context: RunnerContext,
    target: Target,
    step: Pick<StepSpec, 'definition' | 'scopes' | 'common'>,
    secrets: readonly unknown[],
  ): RunnerContext;
  /** Told how the run has ended, while its locks are still held. It does not reject. */
  conclude(removed: readonly Removed[], failure: Failure | undefined): Promise<void>;
  /** Sees each result of a step that provides a cluster, before anything runs there. */
  announce(cluster: unknown): void;
}
