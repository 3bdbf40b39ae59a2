import { SlipwayError } from '#core';

/** One of the user's flags, with its value if that is a word of its own. */
export interface Flag {
  readonly name: string;
  readonly words: readonly string[];
}

/** The flags that Slipway carries out itself, since it stores the release and runs the hooks. */
export interface ReleaseFlags {
  readonly runsHooks: boolean;
  /** The value `"null"` removes a label, as for Helm. */
  readonly labels: Readonly<Record<string, string>>;
  readonly description: string | undefined;
  /** 0 keeps every revision. */
  readonly historyMax: number;
}

const USES = {
  connecting: /^--(insecure-skip-tls-verify|ca-file|cert-file|key-file|pass-credentials)$/,
  pulling: /^--(plain-http|devel|verify|keyring|registry-config)$/,
  rendering:
    /^(-f.*|--(values|set(-string|-file|-json|-literal)?|dependency-update|skip-schema-validation|enable-dns|render-subchart-notes))$/,
  /** These describe a cluster, where there is none to ask. */
  offline: /^(-a|--api-versions|--kube-version)$/,
  storing: /^(-l|--(no-hooks|labels|description|history-max))$/,
};

const INSTEAD: readonly (readonly [RegExp, string])[] = [
  [/^--kube(config$|-)/, 'Use the option "cluster"'],
  [/^(--namespace$|-n)/, 'Use the option "namespace"'],
  [/^--(username|password)$/, 'Use the option "credentials"'],
  [/^--repo$/, 'Use the option "repo"'],
  [/^--version$/, 'Use the option "version"'],
  [/^--take-ownership$/, 'Use the option "adopt"'],
  [/^--skip-crds$/, `Use the option "crds: 'skip'"`],
  [/^--timeout$/, 'Use the option "timeout"'],
  [/^--wait(-for-jobs)?$/, 'Use the option "wait"'],
  [/^--post-renderer/, 'Use the option "transform"'],
  [/^(-g|--generate-name|--name-template)$/, 'Use the option "release"'],
  [/^(--output$|-o|--dry-run$)/, 'Use "slipway render"'],
  [/^--(atomic|rollback-on-failure|cleanup-on-fail)$/, 'Use the option "rollbackOnFailure"'],
  [/^--force(-replace)?$/, 'Use the option "force" or "recreate"'],
  [/^--force-conflicts$/, 'Use the option "force"'],
  [/reuse-values$/, 'Give those values in "values"'],
  [/^(-i|--(install|create-namespace|reset-values))$/, 'Slipway always does that'],
];

const TURNED_OFF = /=(0|f|false)$/i;
const HELMS_OWN_LABEL = /^(name|owner|status|version|createdAt|modifiedAt)$|(^|\.)slipway\//;

/** Throws for a flag that is neither for fetching or rendering, nor one of `ReleaseFlags`. */
export function parseFlags(args: readonly string[] = []): Flag[] {
  const flags: { name: string; words: string[] }[] = [];
  for (const word of args) {
    if (word.startsWith('-')) flags.push({ name: word.replace(/=.*/s, ''), words: [word] });
    else if (flags.at(-1)?.words.length === 1) flags.at(-1)?.words.push(word);
    else throw invalid(`takes flags, but has "${word}"`);
  }
  const stray = flags.find(({ name }) => !Object.values(USES).some((pattern) => pattern.test(name)));
  if (!stray) return flags;
  const instead = INSTEAD.find(([pattern]) => pattern.test(stray.name.replaceAll('_', '-')))?.[1];
  throw invalid(
    `may not have ${stray.name}. ${instead ?? 'Helm only fetches and renders the chart, and that flag is for neither'}`,
  );
}

/** Each Helm command refuses the flags of the others, so each gets its own. */
export function argsFor(uses: readonly (keyof typeof USES)[], flags: readonly Flag[]): string[] {
  return flags.filter(({ name }) => uses.some((use) => USES[use].test(name))).flatMap((flag) => flag.words);
}

export function releaseFlagsIn(flags: readonly Flag[]): ReleaseFlags {
  const valuesOf = (...names: string[]) => flags.filter(({ name }) => names.includes(name)).map(valueOf);
  const labels = valuesOf('--labels', '-l').flatMap((list) => list.split(',').map(toLabel));
  const most = valuesOf('--history-max').at(-1) ?? (process.env.HELM_MAX_HISTORY || '10');
  if (!/^\d+$/.test(most)) throw invalid(`needs a whole number for --history-max, but has "${most}"`);
  return {
    runsHooks: !isOn('--no-hooks', flags),
    labels: Object.fromEntries(labels),
    description: valuesOf('--description').at(-1),
    historyMax: Number(most),
  };
}

/** What such a file holds may change while the flag stays the same. */
export function readsFiles({ name }: Flag): boolean {
  return /^(-f.*|--values|--set-file)$/.test(name);
}

export function isOn(wanted: string, flags: readonly Flag[]): boolean {
  const flag = flags.findLast(({ name }) => name === wanted);
  return flag !== undefined && !TURNED_OFF.test(flag.words[0] ?? '');
}

export function valueOf({ name, words }: Flag): string {
  return words.join('=').slice(name.length + 1);
}

function toLabel(pair: string): [string, string] {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (key === undefined) throw invalid(`needs KEY=VALUE for --labels, but has "${pair}"`);
  if (HELMS_OWN_LABEL.test(key)) throw invalid(`may not set the label "${key}", which is reserved`);
  return [key, value];
}

function invalid(fault: string): SlipwayError {
  return new SlipwayError('INVALID_OPTION', `option "args" ${fault}.`);
}
