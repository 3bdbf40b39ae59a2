import type { BaseContext } from '#core';
import type { KubeObject, Masking, StepToCome } from '#kube';
import type { Recorder } from '#inventory';
import type { StepContext } from './context.ts';

export interface Relocation {
  /** It differs where the result would. */
  readonly key: string;
  apply(this: void, object: KubeObject): KubeObject;
}

/** A step's context, with the parts that only Slipway uses. */
export interface FullContext extends StepContext {
  readonly record: Recorder;
  readonly masking: Masking;
  /** In a bundle with images: how objects are pointed at those. */
  relocation(this: void): Promise<Relocation | undefined>;
  stepsToCome(this: void): Promise<readonly StepToCome[]>;
}

/** Every context is a full one. */
export function fullContext(context: BaseContext): FullContext {
  return context as FullContext;
}
