export type Values = Record<string, unknown>;

interface Turn {
  /** Who acts on the side under test. On the other side it is always Helm. */
  readonly by: 'helm' | 'slipway';
}

/** A `failed upgrade` and a `rollback` need a chart and values with a hook that fails. */
export interface Deployment extends Turn {
  readonly action: 'install' | 'upgrade' | 'failed upgrade' | 'rollback';
  readonly chart: string;
  readonly values?: Values;
}

/** `rollback to` and `inspect` are commands of Helm alone. */
export type Stage =
  | Deployment
  | (Turn & { readonly action: 'uninstall' })
  | { readonly by: 'helm'; readonly action: 'test' | 'inspect' }
  | { readonly by: 'helm'; readonly action: 'rollback to'; readonly revision: number };

export interface Scenario {
  /** Of the release, and of its namespace. */
  readonly name: string;
  /** The path of the program. */
  readonly helm: string;
  readonly stages: readonly [Deployment, ...Stage[]];
  /** More options for `helmChart`. */
  readonly options?: object;
}

/** A pod with this image fails. */
export const FAILING_IMAGE = 'example.com/fails:1';
