import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import type { Secrets } from '#core';
import type { Draft, HookStep } from './draft.ts';
import { hasPlaceholder } from './placeholders.ts';
import { planPath, type Hook } from './state.ts';
import { isSecretOf } from './values.ts';

const BEFORE = /^(prepare|preapply|presync)$/;

/** The flags of `kubectl apply` that a step has a counterpart for. */
const APPLY_FLAGS = {
  filename: { type: 'string', short: 'f', multiple: true },
  kustomize: { type: 'string', short: 'k' },
  namespace: { type: 'string', short: 'n' },
  recursive: { type: 'boolean', short: 'R' },
  context: { type: 'string' },
  'server-side': { type: 'boolean' },
  'force-conflicts': { type: 'boolean' },
} as const;

/**
 * A hook that only applies manifests becomes a step. Any other turns its release off: nothing says whether its command
 * may run twice, or which of its arguments are secrets. `earlier` are the releases whose hooks are carried already.
 */
export function carryHooks(draft: Draft, earlier: readonly Draft[], secrets: Secrets): void {
  const { release, state, hookSteps, blockers } = draft;
  for (const hook of state.hooks ?? [])
    blockers.push(`The helmfile's own ${describe(hook)} is not carried over. Make it a step.`);
  for (const hook of release.hooks ?? []) {
    const step = stepOf(hook, draft, secrets);
    const hasSame = (other: Draft) =>
      other.context === draft.context &&
      other.hookSteps.some(({ options }) => isDeepStrictEqual(options, step?.options));
    const owner = [...earlier.filter(({ off }) => !off), draft].find(hasSame);
    if (!step) blockers.push(`The ${describe(hook)} is not carried over. Make it a step.`);
    else if (owner)
      blockers.push(
        `The ${describe(hook)} applies what a hook of "${owner.release.name}" does. Order the release by that step.`,
      );
    else hookSteps.push(step);
  }
}

/** Its arguments are left out, since they may hold anything. So may what a template or a variable puts first. */
function describe({ events, command, kubectlApply }: Hook): string {
  const program = kubectlApply ? 'kubectl' : /^[\w./-]+(?=\s|$)/.exec(command ?? '')?.[0];
  return `${[events?.join(' and '), 'hook'].filter(Boolean).join(' ')}${program ? ` that runs "${program}"` : ''}`;
}

function stepOf(hook: Hook, draft: Draft, secrets: Secrets): HookStep | undefined {
  const events = hook.events ?? [];
  const isBefore = events.every((event) => BEFORE.test(event));
  if (events.length === 0 || !(isBefore || events.every((event) => event === 'postsync'))) return undefined;
  const flags = applyFlagsOf(hook, draft);
  if (!flags || (flags.context !== undefined && flags.context !== draft.context)) return undefined;

  const { filename = [], kustomize, namespace, recursive } = flags;
  if (filename.length > 0 === (kustomize !== undefined)) return undefined;
  const places = (kustomize === undefined ? filename : [kustomize]).map((one) =>
    placeOf(one, draft.state.folder, { mayBeUrl: kustomize === undefined }),
  );
  const isUnfit = (text: string | undefined) =>
    text === undefined || hasPlaceholder(text) || isSecretOf(draft, [], text, secrets);
  if (
    places.some(isUnfit) ||
    (namespace !== undefined && (isUnfit(namespace) || !/^[a-z\d-]+$/.test(namespace)))
  )
    return undefined;
  const source =
    kustomize === undefined ? { from: places.length > 1 ? places : places[0] } : { kustomize: places[0] };
  return {
    event: isBefore ? 'presync' : 'postsync',
    // kubectl does not wait, and what comes before a release may need it to get ready.
    options: { ...source, recursive, namespace, force: flags['force-conflicts'], wait: false },
  };
}

function applyFlagsOf({ command, args, kubectlApply }: Hook, { release, namespace }: Draft) {
  const words = kubectlApply
    ? ['kubectl', 'apply', ...Object.entries(kubectlApply).map(([flag, value]) => `--${flag}=${value}`)]
    : [command ?? '', ...(args ?? [])];
  // helmfile renders these when the hook runs.
  const known = { Name: release.name, Namespace: namespace ?? '' };
  const [program, ...rest] = words.map((word) =>
    word.replaceAll(
      /\{\{ *\.Release\.(Name|Namespace) *\}\}/g,
      (_, field: keyof typeof known) => known[field],
    ),
  );
  if (program !== 'kubectl' || rest.some((word) => word.includes('{{'))) return undefined;
  try {
    const { values, positionals } = parseArgs({ args: rest, options: APPLY_FLAGS, allowPositionals: true });
    return positionals.join(' ') === 'apply' ? values : undefined;
  } catch {
    return undefined;
  }
}

/** A URL's login or query may be a credential, and a file that is missing may be made by another hook. */
function placeOf(given: string, folder: string, { mayBeUrl }: { mayBeUrl: boolean }): string | undefined {
  if (/^https?:\/\/[^@?]+$/.test(given)) return mayBeUrl ? given : undefined;
  return given !== '' && existsSync(resolve(folder, given)) ? planPath(given, folder) : undefined;
}
