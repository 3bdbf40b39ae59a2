import type { Platform } from '#core';
import { kubernetes, type Cluster, type KubernetesOptions } from '#kube';
import { lastingSandboxMode, SANDBOX_MODE } from '#sandbox';
import { FIELD_KEEPER, RELEASE_KEEPER } from '#steps';

/** The key under which the test kit hands a run its sandbox. As a symbol, it is no option of a user's. */
export const STAND_IN = Symbol('the cluster that stands in for all others');

interface PlatformOptions extends KubernetesOptions {
  readonly sandbox?: boolean;
  readonly [STAND_IN]?: Cluster;
}

/** Kubernetes, with what the layers above it bring. */
export function platformFor(options: PlatformOptions): Platform {
  const standIn = options[STAND_IN];
  return kubernetes(options, {
    keepers: [RELEASE_KEEPER, FIELD_KEEPER],
    sandbox: standIn ? lastingSandboxMode(standIn) : options.sandbox ? SANDBOX_MODE : undefined,
  });
}
