import type { Awaitable, Diagnosis, Pulse, RetryOptions } from '#core';
import type { Kube } from '../client/kube.ts';
import type { Masking } from '../objects/masking.ts';
import type { KindRef, KubeObject } from '../objects/object.ts';
import type { Readiness } from '../readiness/status/verdict.ts';
import type { StepToCome } from './case/evidence.ts';
import type { Rule } from './case/rule.ts';

/** Whoever waits for a cluster: how to ask it, how to judge its objects, and where to tell what is in the way. */
export interface Waiter {
  readonly kube: Kube;
  readonly namespace: string;
  readonly signal: AbortSignal;
  /** No container runs in the cluster. */
  readonly sandbox: boolean;
  readonly masking: Masking;
  /** What the plan and the step add to the table of rules. */
  readonly ownRules: readonly Rule[];
  /** The steps that might still make what is missing. */
  stepsToCome(this: void): Promise<readonly StepToCome[]>;
  readiness(this: void, object: KindRef | KubeObject): Readiness;
  hasOwnRule(this: void, kind: KindRef): boolean;
  hasReadiness(this: void, kind: KindRef): boolean;
  warn(this: void, message: string): void;
  progress(this: void, message: string): void;
  lastProgress(this: void): string | undefined;
  suspect(this: void, diagnoses: readonly Diagnosis[]): void;
  pulse(this: void, state: 'moved' | 'working' | 'idle'): Pulse;
  giveUp(this: void, reason: string): void;
  readonly saveEvidence: ((path: string, content: string) => void) | undefined;
  retry<T>(this: void, action: () => Awaitable<T>, options: RetryOptions): Promise<T>;
}
