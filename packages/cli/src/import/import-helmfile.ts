import { basename, dirname, resolve } from 'node:path';
import { groupBy, isPlainObject, SlipwayError, Workspace } from '#core';
import { statPath } from '#kube';
import { carryChart } from './chart.ts';
import { knownSecrets } from './credentials.ts';
import { draftOf, type Draft } from './draft.ts';
import { Helmfile, type HelmfileFlags } from './helmfile.ts';
import { carryHooks } from './hooks.ts';
import { readSecretFiles } from './plan-inputs.ts';
import { carrySettings, describeUnknown } from './settings.ts';
import { planPath, type Repository, type State } from './state.ts';
import { carryValues, sourcesOf, type ValuesContext } from './values.ts';
import { writePlan } from './write-plan.ts';

/** The plan for a helmfile, with paths that start at the working directory. It reaches no cluster. */
export async function importHelmfile(
  path: string,
  flags: HelmfileFlags,
  { signal, warn }: { readonly signal: AbortSignal; readonly warn: (message: string) => void },
): Promise<{ code: string; releases: number; todos: number; off: string[] }> {
  const home =
    (await statPath(path, '.')).isDirectory() && !resolve(path).endsWith('.d')
      ? resolve(path)
      : dirname(resolve(path));
  const workspace = new Workspace(2000);
  try {
    const secrets = knownSecrets();
    const helmfile = new Helmfile(flags, { workspace, signal, secrets });
    const { environment } = helmfile;
    const own = await helmfile.ownRepositories();
    const states = await helmfile.build(path, 7);
    secrets.add(states.flatMap(({ repositories = [] }) => repositories.map(({ password }) => password)));
    const secretFiles = await readSecretFiles(helmfile.secretFiles, secrets);
    const sources = await sourcesOf(states, environment, [path, ...(flags.stateValuesFile ?? [])]);
    const context = { helmfile, secrets, sources, warn };
    const drafts = await draftsOf(states, own, context);
    if (drafts.length === 0)
      throw new SlipwayError(
        'INVALID_MANIFEST',
        `${path} has no releases in the environment "${environment}".`,
      );
    const twins =
      secretFiles.length > 0
        ? await draftsOf(await helmfile.build(path, 8), own, { ...context, warn: () => {} })
        : drafts;

    const plan = writePlan({
      name: basename(home) + (environment === 'default' ? '' : `-${environment}`),
      origin: `${planPath(path, '.')}${environment === 'default' ? '' : `, environment "${environment}"`}`,
      drafts,
      twins,
      secretFiles,
      secrets,
      remarks: drafts.some(
        ({ namespace, hookSteps }) => !namespace || hookSteps.some(({ options }) => !options.namespace),
      )
        ? ['A step with no namespace uses "default". If your kubeconfig names another, give it to plan().']
        : [],
      todos: [...new Set(states.flatMap(describeUnknown)), ...findRepeats(drafts)],
    });
    return { ...plan, releases: drafts.length };
  } finally {
    await workspace.close();
  }
}

async function draftsOf(
  states: readonly State[],
  own: readonly Repository[],
  context: ValuesContext,
): Promise<Draft[]> {
  const { helmfile, secrets } = context;
  const all: Draft[] = [];
  for (const state of states) {
    // helmfile adds repositories to Helm's list, so one helmfile can use another's.
    const declared = [state, ...states].flatMap(({ repositories = [] }) => repositories);
    const drafts = state.releases.map((release) => draftOf(release, state, helmfile.environment));
    for (const draft of drafts) {
      await carryChart(draft, { declared, own });
      carrySettings(draft);
      if (isPlainObject(draft.options.credentials)) secrets.add(draft.options.credentials.password);
    }
    await Promise.all(drafts.map((draft) => carryValues(draft, context)));
    for (const draft of drafts) {
      carryHooks(draft, all, secrets);
      all.push(draft);
    }
  }
  return all;
}

function findRepeats(drafts: readonly Draft[]): string[] {
  const placeOf = ({ context, namespace, release }: Draft) =>
    [context, namespace, release.name].filter(Boolean).join('/');
  return [
    ...groupBy(
      drafts.filter(({ off }) => !off),
      placeOf,
    ),
  ]
    .filter(([, same]) => same.length > 1)
    .map(([place]) => `Several steps install the release "${place}". Keep one.`);
}
