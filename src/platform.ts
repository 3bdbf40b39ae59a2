import type { Platform } from '#core';
import { kubernetes, type KubernetesOptions } from '#kube';
import { SANDBOX_MODE } from '#sandbox';
import { FIELD_KEEPER, RELEASE_KEEPER } from '#steps';

/** Kubernetes, with what the layers above it bring. */
export function platformFor(options: KubernetesOptions & { readonly sandbox?: boolean }): Platform {
  return kubernetes(options, {
    keepers: [RELEASE_KEEPER, FIELD_KEEPER],
    sandbox: options.sandbox ? SANDBOX_MODE : undefined,
  });
}
