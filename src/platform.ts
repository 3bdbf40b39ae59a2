import type { Platform } from '#core';
import type { Cluster } from '#kube';
import { kubernetes, unwrapHandler, type Bundled, type KubernetesOptions } from '#engine';
import { fieldHandler } from '#steps';
import { lastingSandboxMode, SANDBOX_MODE } from '#sandbox';

/** The key under which the test kit hands a run its sandbox. As a symbol, it is no option of a user's. */
export const STAND_IN = Symbol('the cluster that stands in for all others');

/** The key under which a bundle hands a run what it holds. */
export const BUNDLE = Symbol('what a bundle brings');

interface PlatformOptions extends KubernetesOptions {
  readonly sandbox?: boolean;
  readonly [STAND_IN]?: Cluster;
  readonly [BUNDLE]?: Bundled | undefined;
}

/** Kubernetes, with what the layers above it bring. */
export function platformFor(options: PlatformOptions): Platform {
  const standIn = options[STAND_IN];
  return kubernetes(options, {
    // What the built-in steps have made can be removed by a plan that no longer has one.
    handlers: [unwrapHandler(fieldHandler)],
    bundle: options[BUNDLE],
    sandbox: standIn ? lastingSandboxMode(standIn) : options.sandbox ? SANDBOX_MODE : undefined,
  });
}
