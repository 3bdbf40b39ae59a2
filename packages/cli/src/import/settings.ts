import { formatDuration, isPlainObject, toArray } from '#core';
import type { Draft } from './draft.ts';
import { planPath, type Hook } from './state.ts';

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
  /^(name|namespace|chart|chartPath|directory|version|kubeContext|needs|installed|condition|values|secrets|set|setString|valuesPathPrefix|missingFileHandler\w*|skipDeps|inherit|\w+Template)$/;

/** What Slipway does anyway, and what only concerns helmfile's own commands. */
const NEEDLESS =
  /^(wait\w*|createNamespace|takeOwnership|skipRefresh|deleteWait|deleteTimeout|labels|description|unitTests|disableValidation\w*|disableOpenAPIValidation|disableAutoDetected\w+|diffArgs|templateArgs|suppress\w+|track\w+|kubedog\w+)$/;

/** With one of these, helmfile installs other objects than the chart and its values give. */
const CHANGES_OBJECTS = /^(jsonPatches|strategicMergePatches|transformers|postRenderer|forceNamespace)$/;

/** Carries over the rest of a release's settings and of `helmDefaults`, and names each that has no counterpart. */
export function carrySettings({ release, state, options, args, todos, blockers }: Draft): void {
  const { kubeVersion, apiVersions } = state;
  for (const [name, value] of Object.entries({
    kubeVersion,
    apiVersions,
    ...state.helmDefaults,
    ...release,
  })) {
    const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
    if (name === 'historyMax') args.push(`--history-max=${text}`);
    else if (isUnset(value) || CARRIED.test(name) || NEEDLESS.test(name)) continue;
    else if (FLAGS[name]) args.push(FLAGS[name]);
    else if (OPTIONS[name]) Object.assign(options, OPTIONS[name]);
    else if (name === 'timeout') options.timeout = formatDuration(Number(value) * 1000);
    else if (name === 'keyring') args.push(`--keyring=${planPath(text, state.folder)}`);
    else if (name === 'kubeVersion') args.push(`--kube-version=${text}`);
    else if (name === 'apiVersions') args.push(`--api-versions=${toArray<unknown>(value).join(',')}`);
    else if (name === 'hooks') todos.push(...describeHooks(release.hooks));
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
}

/** A hook's arguments are left out, since they may hold anything. */
export function describeHooks(hooks: readonly Hook[] = []): string[] {
  return hooks.map(
    ({ events = [], command }) =>
      `The ${events.join(' and ')} hook${command ? ` that runs "${command.split(/\s/, 1)[0]}"` : ''} is not carried over. Make it a step.`,
  );
}

function carryArgs(line: string, todos: string[], blockers: string[]): void {
  const flags = line.match(/(?<=^|\s)--?[a-z][\w-]*/g) ?? [];
  const matters = flags.some((flag) =>
    /^(-f|-n|--(set|values|post-renderer|namespace|kube|no-hooks))/.test(flag),
  );
  (matters ? blockers : todos).push(
    `These flags of "helmDefaults" are not carried over: ${flags.join(', ')}.`,
  );
}

function isUnset(value: unknown): boolean {
  return !value || ((Array.isArray(value) || isPlainObject(value)) && Object.keys(value).length === 0);
}
