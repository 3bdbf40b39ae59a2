import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { AnyDefinition } from './definition.ts';
import type { Scope } from './scope.ts';

/** The options that every step takes. */
export type CommonName =
  | 'after'
  | 'when'
  | 'cluster'
  | 'namespace'
  | 'diagnoses'
  | 'timeout'
  | 'giveUpAfter'
  | 'retry'
  | 'ready'
  | 'once';

/** A step as it was written in a plan. */
export interface StepSpec {
  readonly id: string;
  readonly name: string;
  readonly definition: AnyDefinition;
  /** The options that belong to its kind. */
  readonly own: Readonly<Record<string, unknown>>;
  readonly common: Readonly<Partial<Record<CommonName, unknown>>>;
  /** What its options are made from. It is found once, since a run asks many times. */
  readonly uses: { readonly steps: readonly StepSpec[]; readonly inputs: readonly InputSpec[] };
  /** Its own options hold no output. */
  readonly isLiteral: boolean;
  /** Its groups, outermost first. */
  readonly scopes: readonly Scope[];
}

/** How an input of a plan is described, and whether it is a secret. */
export interface InputOptions {
  /** Shown when it is asked for, listed or missing. */
  description?: string;
  /** It is masked wherever Slipway prints, and the record does not hold it. A later run reads it back from the cluster. */
  secret?: boolean;
}

export interface InputSpec extends InputOptions {
  readonly name: string;
  readonly schema: StandardSchemaV1;
  /** Inputs are listed and asked for in the order in which they were made. */
  readonly rank: number;
}

export function describeStep(step: Pick<StepSpec, 'id' | 'definition'>): string {
  return `Step "${step.id}" (${step.definition.kind})`;
}
