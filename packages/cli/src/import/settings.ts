import { formatDuration, isPlainObject, toArray } from '#core';
import type { Draft } from './draft.ts';
import { planPath, type HelmfileRelease, type State } from './state.ts';

const FLAGS: Readonly<Record<string, string>> = {
  verify: '--verify',
  devel: '--devel',
  enableDNS: '--enable-dns',
  plainHttp: '--plain-http',
  insecureSkipTLSVerify: '--insecure-skip-tls-verify',
  skipSchemaValidation: '--skip-schema-validation',
};

const OPTIONS: Readonly<Record<string, object>> = {
  atomic: { rollbackOnFailure: true },
  rollbackOnFailure: { rollbackOnFailure: true },
  forceConflicts: { force: true },
  skipCRDs: { crds: 'skip' },
};

/** Read by the other parts of the import. */
const CARRIED =
  /^(name|namespace|chart|chartPath|directory|version|kubeContext|needs|installed|condition|values|secrets|set|setString|valuesPathPrefix|missingFileHandler\w*|skipDeps|inherit|hooks|description|\w+Template)$/;

/** What Slipway does anyway, and what only concerns helmfile's own commands. */
const NEEDLESS =
  /^(waitRetries|waitForJobs|createNamespace|takeOwnership|skipRefresh|deleteWait|deleteTimeout|labels|unitTests|disableValidation\w*|disableAutoDetected\w+|diffArgs|templateArgs|suppress\w+|track\w+|kubedog\w+)$/;

/** With one of these, helmfile installs other objects than the chart and its values give. */
const CHANGES_OBJECTS = /^(jsonPatches|strategicMergePatches|transformers|postRenderer|forceNamespace)$/;

/** Without one of these flags of Helm, the same objects are installed in the same place. */
const HARMLESS_FLAG =
  /^--(debug|timeout|wait|wait-for-jobs|atomic|cleanup-on-fail|create-namespace|force|history-max|install|reset-values|take-ownership|hide-notes|qps|burst-limit)$/;

/** Read by the import, or worked into the releases by `helmfile build`. */
const KNOWN_OF_STATE =
  /^(file|filepath|folder|(helm|kustomize)Binary|values|renderedvalues|environments|bases|helmDefaults|helmfiles|kubeContext|namespace|chart|repositories|commonLabels|releases|apiVersions|kubeVersion|hooks|templates|defaultInherit|missingFileHandler\w*|lockFilePath)$/;

/** Carries over the rest of a release's settings and of `helmDefaults`, and names each that has no counterpart. */
export function carrySettings({ release, state, options, args, remarks, todos, blockers }: Draft): void {
  const { kubeVersion, apiVersions } = state;
  for (const [name, value] of Object.entries({
    kubeVersion,
    apiVersions,
    ...state.helmDefaults,
    ...release,
  })) {
    const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
    if (name === 'historyMax') args.push(`--history-max=${text}`);
    else if (name === 'wait') options.wait = waitOf(value, release);
    else if (name === 'createNamespace' && value === false)
      remarks.push(
        '"createNamespace: false" has no counterpart. "up" creates the namespace if it is missing.',
      );
    else if (isUnset(value) || CARRIED.test(name) || NEEDLESS.test(name)) continue;
    else if (FLAGS[name]) args.push(FLAGS[name]);
    else if (OPTIONS[name]) Object.assign(options, OPTIONS[name]);
    else if (name === 'timeout') options.timeout = formatDuration(Number(value) * 1000);
    else if (name === 'keyring') args.push(`--keyring=${planPath(text, state.folder)}`);
    else if (name === 'kubeVersion') args.push(`--kube-version=${text}`);
    else if (name === 'apiVersions') args.push(`--api-versions=${toArray<unknown>(value).join(',')}`);
    else if (name === 'args' || name === 'syncArgs')
      carryArgs(toArray<unknown>(value).join(' '), todos, blockers);
    else if (CHANGES_OBJECTS.test(name))
      blockers.push(`"${name}" is not carried over. Write it as a "transform".`);
    else if (name === 'dependencies')
      blockers.push('"dependencies" is not carried over. Make each a step of its own.');
    else if (name === 'reuseValues')
      blockers.push('"reuseValues" is not carried over. Give all of the release\'s values in "values".');
    else if (name === 'cleanupOnFail')
      todos.push(
        '"cleanupOnFail" is not carried over. The next "up" prunes what a failed upgrade has left. See also "rollbackOnFailure".',
      );
    else if (name === 'env') blockers.push('"env" is not carried over. Give those values as inputs.');
    else todos.push(`"${name}" is not carried over.`);
  }
  // Helm's `--atomic` waits, whatever `wait` says.
  if (options.rollbackOnFailure && options.wait === false) options.wait = undefined;
}

/** The keys of a helmfile that no part of the import knows, as those of a newer helmfile. */
export function describeUnknown(state: State): string[] {
  return Object.entries(state)
    .filter(([name, value]) => !KNOWN_OF_STATE.test(name) && !isUnset(value))
    .map(([name]) => `"${name}" is not carried over.`);
}

/** Helm's `--wait` comes before the post hooks. Only a release's own `false` was written: `helmDefaults` always has one. */
function waitOf(wait: unknown, release: HelmfileRelease): 'helm' | false | undefined {
  return wait ? 'helm' : release.wait === false ? false : undefined;
}

function carryArgs(line: string, todos: string[], blockers: string[]): void {
  const flags = line.match(/(?<=^|\s)--?[a-z][\w-]*/g) ?? [];
  (flags.every((flag) => HARMLESS_FLAG.test(flag)) ? todos : blockers).push(
    `These flags of "helmDefaults" are not carried over: ${flags.join(', ')}.`,
  );
}

function isUnset(value: unknown): boolean {
  return !value || ((Array.isArray(value) || isPlainObject(value)) && Object.keys(value).length === 0);
}
