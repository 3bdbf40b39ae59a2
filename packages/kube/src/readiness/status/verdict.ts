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

/** A verdict that has the cluster and the time in view, beside the object. */
export interface Judgement extends Readiness {
  /** It may be another after so long, although the object has not changed. */
  readonly againInMs?: number;
  /**
   * It passes only for want of an answer, so its controller must be able to give one. `usual`: its kind has no
   * signal to give.
   */
  readonly silence?: 'old-status' | 'no-status' | 'usual';
}

/** When the first of these may be another. Those that are due within a moment share one look. */
export function soonest(verdicts: readonly Pick<Judgement, 'againInMs'>[]): number | undefined {
  const times = verdicts.flatMap(({ againInMs }) => againInMs ?? []);
  return times.length > 0
    ? Math.max(
        100,
        times.reduce((a, b) => Math.min(a, b)),
      )
    : undefined;
}
