import { SlipwayError } from '#core';

/** One of the user's flags, with its value if that is a word of its own. */
export interface Flag {
  readonly name: string;
  readonly words: readonly string[];
}

const REFUSED: readonly (readonly [RegExp, string])[] = [
  [/^--kube(config$|-(?!version$))/, 'the option "cluster"'],
  [/^(--namespace$|-n)/, 'the option "namespace"'],
  [/^--(username|password)$/, 'the option "credentials"'],
  [/^--repo$/, 'the option "repo"'],
  [/^--version$/, 'the option "version"'],
  [/^--take-ownership$/, 'the option "adopt"'],
  [/^--skip-crds$/, `the option "crds: 'skip'"`],
  [/^--timeout$/, 'the option "timeout"'],
  [/^--post-renderer/, 'the option "transform"'],
  [/^(-g|--generate-name|--name-template)$/, 'the option "release"'],
  [/^(--output$|-o|--dry-run$)/, '"slipway render"'],
];

/** With these, Helm deletes or overwrites objects by itself, past the rules for data and for other people's fields. */
const UNGUARDED: readonly (readonly [RegExp, string])[] = [
  [/^--(atomic|rollback-on-failure|cleanup-on-fail)$/, 'the option "rollbackOnFailure"'],
  [/^--force(-replace)?$/, 'the option "force" or "recreate"'],
  [/^--force-conflicts$/, 'the option "force"'],
];
const TURNED_OFF = /=(0|f|false)$/i;

const FOR_CONNECTING = /^--(insecure-skip-tls-verify|ca-file|cert-file|key-file|pass-credentials)$/;
const FOR_PULLING = /^--(plain-http|devel|verify|keyring|registry-config)$/;
/** These stand in for a cluster, where there is none to ask. */
const FOR_OFFLINE = /^(-a|--api-versions|--kube-version)$/;
const UPGRADE_ONLY = /^(-i|--(install|history-max|reuse-values|reset-values|reset-then-reuse-values))$/;
const FOR_RENDERING =
  /^(-f.*|--(values|set.*|dependency-update|skip-schema-validation|no-hooks|enable-dns))$/;

export function parseFlags(args: readonly string[] = []): Flag[] {
  const flags: { name: string; words: string[] }[] = [];
  for (const word of args) {
    if (word.startsWith('-')) flags.push({ name: word.replace(/=.*/s, ''), words: [word] });
    else if (flags.at(-1)?.words.length === 1) flags.at(-1)?.words.push(word);
    else throw new SlipwayError('INVALID_OPTION', `option "args" takes flags, but has "${word}".`);
  }
  for (const { name, words } of flags) {
    const refused = TURNED_OFF.test(words[0] ?? '') ? REFUSED : [...REFUSED, ...UNGUARDED];
    const instead = refused.find(([pattern]) => pattern.test(name.replaceAll('_', '-')))?.[1];
    if (instead)
      throw new SlipwayError('INVALID_OPTION', `option "args" may not have ${name}. Use ${instead}.`);
  }
  return flags.filter(({ name }) => !UNGUARDED.some(([pattern]) => pattern.test(name)));
}

/** What such a file holds may change while the flag stays the same. */
export function readsFiles({ name }: Flag): boolean {
  return /^(-f.*|--values|--set-file)$/.test(name);
}

export function updatesDependencies({ name, words }: Flag): boolean {
  return name === '--dependency-update' && words[0] !== `${name}=false`;
}

/** Each Helm command refuses the flags of the others, so each gets its own. */
export function argsFor(
  command: 'repo' | 'pull' | 'template' | 'offline' | 'install' | 'upgrade',
  flags: readonly Flag[],
): string[] {
  const belongs = ({ name }: Flag) => {
    if (command === 'repo') return FOR_CONNECTING.test(name);
    if (command === 'pull') return FOR_CONNECTING.test(name) || FOR_PULLING.test(name);
    if (command === 'template') return FOR_RENDERING.test(name);
    if (command === 'offline') return FOR_OFFLINE.test(name);
    if (FOR_OFFLINE.test(name)) return false;
    return command === 'upgrade' ? name !== '--replace' : !UPGRADE_ONLY.test(name);
  };
  return flags.filter(belongs).flatMap((flag) => flag.words);
}
