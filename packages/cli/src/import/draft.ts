import type { HelmfileRelease, State, Values } from './state.ts';

/** A hook that has become a `kubectlApply` step, before its release or after it. */
export interface HookStep {
  readonly event: 'presync' | 'postsync';
  readonly options: Values;
}

/** A release on its way to a step. The parts of the import each fill in what they know. */
export interface Draft {
  readonly state: State;
  readonly release: HelmfileRelease;
  readonly namespace: string | undefined;
  readonly context: string | undefined;
  /** The step's options, as plain data. Its `values` and `credentials` may still hold secrets. */
  readonly options: Values;
  readonly args: string[];
  readonly hookSteps: HookStep[];
  /** The words that the helmfile's own files have, where a template may have fetched others from a secret store. */
  knownWords?: ReadonlySet<string>;
  readonly remarks: string[];
  /** What has not been carried over. */
  readonly todos: string[];
  /** What has not been carried over, and without which `up` would not do what helmfile does. */
  readonly blockers: string[];
  /** Why helmfile does not install it. */
  readonly off: string | undefined;
}

export function draftOf(release: HelmfileRelease, state: State, environment: string): Draft {
  const contexts = [state, release, state.environments?.[environment], state.helmDefaults];
  return {
    state,
    release,
    namespace: state.namespace || release.namespace || undefined,
    context: contexts.map((one) => one?.kubeContext).find(Boolean),
    off: whyOff(release, state),
    options: {},
    args: [],
    hookSteps: [],
    remarks: [],
    todos: [],
    blockers: [],
  };
}

function whyOff({ installed, condition }: HelmfileRelease, { renderedvalues }: State): string | undefined {
  if (installed === false)
    return 'The helmfile has "installed: false". Unlike helmfile, "up" removes the release only if this install has it.';
  if (!condition || /^true$/i.test(condition)) return undefined;
  const holds = condition
    .split('.')
    .reduce<unknown>((map, key) => (map as Values | undefined)?.[key], renderedvalues);
  return holds === true
    ? undefined
    : `Its condition "${condition}" is false. Unlike helmfile, "up" removes the release if this install has it.`;
}
