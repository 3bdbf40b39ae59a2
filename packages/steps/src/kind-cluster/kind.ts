import { dirname, delimiter, join } from 'node:path';
import { installableTool, type ExecOptions, type StepContext } from 'slipway/define';
import { clusterFromKubeconfig, type Cluster } from 'slipway/kube';
import type { KindConfig } from './config.ts';
import { engineTool } from './engine.ts';
import { brokenCluster, explainKindError, SLOW_BOOT, SlowBootError } from './errors.ts';
import { proxyException } from './registry-rules.ts';

export const KIND = installableTool('kind');

const REMOVAL_LIMIT_MS = 25_000;
/** kind gives a node 30 s to boot, which cannot be raised, and a busy machine can miss. */
const BOOT_TRIES = 3;

/** The real `kind`, bound to one cluster. */
export class Kind {
  readonly #name: string;
  readonly #context: StepContext;
  readonly #env: ExecOptions['env'];

  constructor(name: string, context: StepContext) {
    this.#name = name;
    this.#context = context;
    this.#env = {
      // kind would otherwise switch the user's current context, and fight other runs for the file's lock.
      KUBECONFIG: join(context.makeFolder(), 'kubeconfig'),
      KIND_EXPERIMENTAL_PROVIDER: engineTool().name,
      PATH: [dirname(context.tool(engineTool())), process.env.PATH].join(delimiter),
      ...proxyException(name, process.env),
    };
  }

  /** A creation that fails or is cancelled leaves nothing behind. */
  async create(config: KindConfig, triesLeft = BOOT_TRIES - 1): Promise<void> {
    const fallbackImage = process.env.KIND_NODE_IMAGE || undefined;
    const nodes = config.nodes.map((node) => ({ image: fallbackImage, ...node }));
    const onStderr = (line: string) => {
      const stage = /^ • (.*?)[^\w)]*\.\.\.$/u.exec(line)?.[1];
      if (stage) this.#context.progress(stage.charAt(0).toLowerCase() + stage.slice(1));
    };
    try {
      // No --wait: it exits with 0 when it times out.
      await this.#run(['create', 'cluster', '--config=-'], {
        input: JSON.stringify({ ...config, nodes }),
        onStderr,
      });
    } catch (error) {
      // kind cleans up after its own failures, but not when it is stopped.
      if (this.#context.signal.aborted) await this.#removeUnfinished();
      else if (triesLeft > 0 && error instanceof SlowBootError) {
        this.#context.progress(`${SLOW_BOOT}, so the cluster is made again`);
        return this.create(config, triesLeft - 1);
      }
      throw error;
    }
  }

  async cluster(): Promise<Cluster> {
    const name = this.#name;
    const text = await this.#run(['get', 'kubeconfig']).catch(() => {
      this.#context.signal.throwIfAborted();
      throw brokenCluster(name, 'is half made: its control plane was never set up');
    });
    return clusterFromKubeconfig(text, { hint: `To reach it, run: kind export kubeconfig --name ${name}` });
  }

  async delete(): Promise<void> {
    await this.#run(['delete', 'cluster']);
  }

  async load(form: 'docker-image' | 'image-archive', sources: readonly string[]): Promise<void> {
    await this.#run(['load', form, ...sources]);
  }

  async #run(args: readonly string[], options?: ExecOptions): Promise<string> {
    try {
      return (
        await this.#context.exec(KIND, [...args, `--name=${this.#name}`], { ...options, env: this.#env })
      ).stdout;
    } catch (error) {
      throw explainKindError(error);
    }
  }

  /** The step's signal has aborted, so this has a lifetime of its own. */
  async #removeUnfinished(): Promise<void> {
    const { execa } = await import('execa');
    // Detached, so that a second Ctrl-C does not stop it half-way.
    const options = { env: this.#env, timeout: REMOVAL_LIMIT_MS, detached: true, stdio: 'ignore' } as const;
    await execa(this.#context.tool(KIND), ['delete', 'cluster', `--name=${this.#name}`], options).catch(() =>
      this.#context.warn(
        `the unfinished cluster is left. Remove it with "kind delete cluster --name ${this.#name}"`,
      ),
    );
  }
}
