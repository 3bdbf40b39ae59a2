import type { BuiltIn } from '#kube';

export type Pod = BuiltIn<'Pod'>;

/** What keeps a container from being ready, or from coming to its end. */
export type Symptom =
  | { readonly is: 'starting' }
  | { readonly is: 'unready' }
  | { readonly is: 'pulling' }
  | { readonly is: 'waiting'; readonly reason: string; readonly message: string | undefined }
  | {
      readonly is: 'crashing';
      readonly exitCode: number;
      readonly reason: string;
      readonly restarts: number;
    };

/** One container of a pod that is not well. */
export type Trouble = Symptom & { readonly container: string; readonly log?: string | undefined };

export function containersOf({ spec }: Pod): NonNullable<Pod['spec']>['containers'] {
  return [...(spec?.containers ?? []), ...(spec?.initContainers ?? [])];
}

export function runsToAnEnd({ spec }: Pod): boolean {
  return spec?.restartPolicy !== 'Always';
}
