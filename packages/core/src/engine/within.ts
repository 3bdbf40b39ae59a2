import type { Session } from './session.ts';

/** The key under which a step hands its own run to a plan that it runs. As a symbol, it is no option of a user's. */
export const WITHIN = Symbol.for('slipway.within');

/** Such a plan shares the secrets of the run around it, and takes no inputs from the environment, which are that run's. */
export interface Within {
  readonly [WITHIN]?: Session;
}

export function outerRunOf(options: object): Session | undefined {
  return (options as Within)[WITHIN];
}
