import type { KubeObject } from '../../objects/object.ts';

/** Whether an object is ready, with a message that says why. */
export interface Readiness {
  /** `unknown`: a custom resource that gives no signal that Slipway recognises. */
  readonly state: 'ready' | 'pending' | 'failed' | 'unknown';
  readonly message: string;
  /** It passes, but the message is worth a warning. */
  readonly warning?: true;
}

/** Judges one kind. Answering `undefined` leaves the object to Slipway's own rule. */
export type ReadinessRule<T = KubeObject> = { judge(object: T): Readiness | undefined }['judge'];

/** Rules by kind, as `'Certificate'` or, with its group, `'Certificate.cert-manager.io'`. */
export type ReadinessRules = Readonly<Record<string, ReadinessRule>>;

export const ready = (message: string): Readiness => ({ state: 'ready', message });
export const readyBut = (message: string): Readiness => ({ state: 'ready', message, warning: true });
export const pending = (message: string): Readiness => ({ state: 'pending', message });
export const failed = (message: string): Readiness => ({ state: 'failed', message });

/** The first failure, or else the first that is pending, or else the first. */
export function worstOf(verdicts: readonly (Readiness | undefined)[]): Readiness | undefined {
  const inState = (state: Readiness['state']) => verdicts.find((verdict) => verdict?.state === state);
  return inState('failed') ?? inState('pending') ?? verdicts.find(Boolean);
}
