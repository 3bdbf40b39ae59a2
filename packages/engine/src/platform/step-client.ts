import { isSecret, KubeClient, type ClientBinding, type Kube } from '#kube';
import type { FullContext } from '../step/full-context.ts';

/** A client that ends with a step, reports through it, and has it mask the data of every Secret that passes. */
export function clientFor(
  context: FullContext,
  { manager, marksSensitive }: { readonly manager: string; readonly marksSensitive: boolean },
  connect: ClientBinding['connect'],
  beforeWrite?: ClientBinding['beforeWrite'],
): Kube {
  return new KubeClient({
    connect,
    beforeWrite,
    manager,
    signal: context.signal,
    namespace: context.namespace,
    onWarning: context.warn,
    onProgress: context.progress,
    onFault: (error) => context.progress(error.message),
    onObject: (object, direction) => {
      context.masking.notice(object);
      if (marksSensitive && direction === 'read' && isSecret(object)) context.markSensitive();
    },
  });
}
