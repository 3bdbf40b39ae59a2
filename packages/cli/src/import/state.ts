import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { isPlainObject } from '#core';
import { parseYaml } from '#kube';

// What `helmfile build` prints. It has been through helmfile's own types, so it has these shapes.

export type Values = Record<string, unknown>;

export interface SetValue {
  readonly name: string;
  readonly value?: string;
  readonly values?: readonly unknown[];
  readonly file?: string;
}

export interface Hook {
  readonly events?: readonly string[];
  readonly command?: string;
  readonly args?: readonly string[];
  /** In place of a command: a `filename`, or a folder to `kustomize`. */
  readonly kubectlApply?: Readonly<Record<string, string>>;
}

export interface Repository {
  readonly name: string;
  readonly url?: string;
  readonly oci?: boolean;
  readonly username?: string;
  readonly password?: string;
  readonly [setting: string]: unknown;
}

export interface HelmfileRelease {
  readonly name: string;
  readonly chart?: string;
  readonly version?: string;
  readonly description?: string;
  readonly namespace?: string;
  readonly kubeContext?: string;
  readonly needs?: readonly string[];
  readonly installed?: boolean;
  readonly condition?: string;
  readonly values?: readonly (string | Values)[];
  readonly secrets?: readonly (string | Values)[];
  readonly set?: readonly SetValue[];
  readonly setString?: readonly SetValue[];
  readonly valuesPathPrefix?: string;
  readonly missingFileHandler?: string;
  readonly hooks?: readonly Hook[];
  readonly [setting: string]: unknown;
}

/** One helmfile, with its templates rendered and its bases merged in. */
export interface State {
  readonly file: string;
  readonly folder: string;
  readonly releases: readonly HelmfileRelease[];
  readonly repositories?: readonly Repository[];
  readonly helmDefaults?: Readonly<Values & { kubeContext?: string }>;
  readonly environments?: Readonly<Record<string, { kubeContext?: string; values?: readonly unknown[] }>>;
  readonly bases?: readonly string[];
  /** Takes the place of each release's own, as `namespace` does. */
  readonly chart?: string;
  readonly namespace?: string;
  readonly kubeContext?: string;
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly missingFileHandler?: string;
  readonly hooks?: readonly Hook[];
  readonly renderedvalues?: Values;
}

/** The states come in the order in which helmfile installs them. */
export function parseStates(output: string): State[] {
  const [, ...parts] = output.split(/^---\r?\n# {2}Source: (.*)$/m);
  return parts.flatMap((source, index) => {
    const [state] = index % 2 === 0 ? parseYaml(parts[index + 1] ?? '', 'what helmfile prints') : [];
    if (!isPlainObject(state)) return [];
    // Where its own path is absolute, helmfile garbles the one in the comment.
    const file = typeof state.filepath === 'string' && isAbsolute(state.filepath) ? state.filepath : source;
    return { releases: [], ...state, file, folder: dirname(file) };
  });
}

/** A helmfile's path as the plan spells it, which is saved in the working directory. */
export function planPath(path: string, folder: string): string {
  const fromHere = relative('.', resolve(folder, path)).replaceAll(sep, '/');
  return /^\.\.(\/|$)/.test(fromHere) || isAbsolute(fromHere) ? fromHere : `./${fromHere}`;
}
