import type { ApplyPolicy, Locations, Transform, Variables } from '#kube';

/** What `helmChart` takes. */
export interface HelmChartOptions extends ApplyPolicy {
  /** A folder, an archive, a URL, an `oci://` reference, or a name in `repo`. */
  chart: string;
  /** The URL of a chart repository or of an OCI registry. It need not be in Helm's list. */
  repo?: string;
  /** A version or a range. Without it, an installed release stays at its version. */
  version?: string;
  /** The SHA-256 that the chart's archive must have, in hex, wherever it comes from. */
  sha256?: string;
  /** Move a release with no `version` to the newest one. `slipway up --upgrade` does so for every chart. */
  upgrade?: boolean;
  /** Render the chart and ask its repository on every run, and upgrade if the result differs. `lookup` and `.Capabilities` do not need it. */
  refresh?: boolean;
  /** Default: the step's id, without its groups. */
  release?: string;
  /** Paths, URLs and `{ url, sha256 }`, merged in order, before `values`. */
  valuesFiles?: Locations;
  /** Values for `$NAME` and `${NAME}` in the values files. Any other `$` stays as it is. */
  variables?: Variables;
  /** Changes or drops each object and hook before it is applied. */
  transform?: Transform;
  /** `null` deletes one of the chart's own values. An output that is `undefined` leaves its key out. */
  values?: object;
  /** For the repository, the registry or the URL. Default: the user's registry logins. */
  credentials?: { readonly username: string; readonly password: string };
  /** `'skip'` leaves out the chart's `crds/`. Default: its CRDs are installed, and those that the install owns are upgraded. */
  crds?: 'skip';
  /** `false` means applied, not ready. `'helm'` waits before the post hooks, as Helm's `--wait` does. */
  wait?: boolean | 'helm';
  /** If the release does not get ready, go back to the revision before, or uninstall one that had none. */
  rollbackOnFailure?: boolean;
  /** Steps and outputs. When their values change, the release's workloads roll. `false`: they do not even roll for a ConfigMap or a Secret that they read. */
  restartOn?: readonly unknown[] | false;
  /** Run the chart's tests once the release is ready. A revision that has passed them is not tested again. */
  test?: boolean;
  /** Helm's flags for fetching and rendering, and `--no-hooks`, `--labels`, `--description` and `--history-max`. */
  args?: readonly string[];
}
