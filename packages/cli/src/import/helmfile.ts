import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  CommandError,
  exec,
  findTool,
  installableTool,
  lastLines,
  SlipwayError,
  type ExecOptions,
  type Secrets,
  type Workspace,
} from '#core';
import { statPath, toYaml } from '#kube';
import { placeholderPlugin, type Variant } from './placeholders.ts';
import { readOwnRepositories } from './repositories.ts';
import { parseStates, type HelmfileRelease, type Repository, type State } from './state.ts';

export interface HelmfileFlags {
  readonly environment?: string;
  readonly selector?: readonly string[];
  readonly namespace?: string;
  readonly stateValuesSet?: readonly string[];
  readonly stateValuesFile?: readonly string[];
}

interface Surroundings {
  readonly workspace: Workspace;
  readonly signal: AbortSignal;
  readonly secrets: Secrets;
}

const HELMFILE = { name: 'helmfile', hint: 'Install it' };

/** The real `helmfile`. It is only ever asked to `build`, which needs no cluster. */
export class Helmfile {
  readonly environment: string;
  readonly #flags: HelmfileFlags;
  readonly #around: Surroundings;
  readonly #plugin: ReturnType<typeof placeholderPlugin>;

  constructor(flags: HelmfileFlags, around: Surroundings) {
    this.environment = flags.environment ?? (process.env.HELMFILE_ENVIRONMENT || 'default');
    this.#flags = flags;
    this.#around = around;
    this.#plugin = placeholderPlugin(around.workspace.makeFolder());
  }

  /** The files of environment secrets that the builds so far have read. */
  get secretFiles(): string[] {
    return this.#plugin.files();
  }

  async build(path: string, variant: Variant): Promise<State[]> {
    const { selector = [], namespace, stateValuesFile = [], stateValuesSet = [] } = this.#flags;
    const isFolder = (await statPath(path, '.')).isDirectory();
    const main = ['helmfile.yaml.gotmpl', 'helmfile.yaml', 'helmfile.d']
      .map((name) => join(path, name))
      .find(existsSync);
    if (isFolder && main) return this.build(main, variant);
    const args = [
      ...selector.map((labels) => `--selector=${labels}`),
      ...stateValuesFile.map((file) => `--state-values-file=${resolve(file)}`),
      ...stateValuesSet.map((pairs) => `--state-values-set=${pairs}`),
      ...(namespace ? [`--namespace=${namespace}`] : []),
      ...(isFolder ? ['--sequential-helmfiles'] : []),
    ];
    return this.#build(resolve(path), args, variant);
  }

  /**
   * The text that Helm would get for one of a release's values files: a template here, or what is at a URL or a pattern.
   * This builds a helmfile of its own. With `--embed-values`, the user's would run its hooks again, look its secrets
   * up, and read YAML by other rules than Helm's.
   */
  async render(state: State, release: HelmfileRelease, source: string, isHere: boolean): Promise<string> {
    const { name, namespace, chart, version, labels, kubeContext } = release;
    const text = `{{ tpl (readFile (b64dec "${Buffer.from(source).toString('base64')}")) . | b64enc }}`;
    const values = isHere ? { valuesTemplate: [{ text }] } : { values: [source] };
    const only = { name, namespace, chart, version, labels, kubeContext, installed: false, ...values };
    const environment = {
      kubeContext: state.environments?.[this.environment]?.kubeContext,
      values: [state.renderedvalues ?? {}],
    };
    const parts = [
      { environments: { [this.environment]: environment } },
      { namespace: state.namespace, releases: [only] },
    ];
    // A template's own paths start at its folder.
    const given = {
      env: { HELMFILE_RENDER_YAML: undefined },
      input: parts.map(toYaml).join('---\n'),
      cwd: isHere ? dirname(source) : state.folder,
    };
    const [built] = await this.#build('-', ['--embed-values'], 7, given);
    const result = built?.releases[0]?.values?.[0] as { text?: string } | undefined;
    return isHere ? Buffer.from(result?.text ?? '', 'base64').toString() : JSON.stringify(result ?? {});
  }

  /** The repositories of the user's own Helm, which a helmfile may use without naming them. */
  async ownRepositories(): Promise<Repository[]> {
    const { workspace, signal } = this.#around;
    const helm = findTool(installableTool('helm'));
    const { stdout } = await exec(helm, ['env', 'HELM_REPOSITORY_CONFIG'], { workspace, signal });
    return readOwnRepositories(stdout.trim());
  }

  async #build(
    file: string,
    args: readonly string[],
    variant: Variant,
    given?: ExecOptions,
  ): Promise<State[]> {
    const { workspace, signal, secrets } = this.#around;
    const [program, helm] = [findTool(HELMFILE), findTool(installableTool('helm'))];
    const env = {
      ...given?.env,
      ...this.#plugin.environment(variant),
      HELMFILE_UPGRADE_NOTICE_DISABLED: 'true',
    };
    const common = [
      `--file=${file}`,
      `--environment=${this.environment}`,
      `--helm-binary=${helm}`,
      '--no-color',
    ];
    try {
      return parseStates(
        (await exec(program, ['build', ...common, ...args], { ...given, workspace, signal, env })).stdout,
      );
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      const reason = secrets.scrub(lastLines(error.stderr, 15) || error.message);
      throw new SlipwayError('INVALID_MANIFEST', `helmfile build failed: ${reason}`);
    }
  }
}
