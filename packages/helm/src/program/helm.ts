import { CommandError, installableTool, SlipwayError, type ExecOptions } from '#core';
import type { FullContext } from '#engine';
import { fromHelm } from './errors.ts';

export const HELM = installableTool('helm');

/** The real `helm`, 3 or 4, bound to one step's cluster and namespace. */
export class Helm {
  readonly #context: FullContext;
  readonly #namespace: string;
  #major: Promise<number> | undefined;
  #pluginPath: Promise<string> | undefined;

  constructor(context: FullContext, namespace: string) {
    this.#context = context;
    this.#namespace = namespace;
  }

  /** Resolves to standard output. */
  async run(args: readonly string[], options: ExecOptions = {}): Promise<string> {
    try {
      const env = { HELM_DEBUG: undefined, HELM_NAMESPACE: this.#namespace, ...options.env };
      return (await this.#context.exec(HELM, args, { ...options, env })).stdout;
    } catch (error) {
      throw error instanceof CommandError ? fromHelm(error) : error;
    }
  }

  async json<T>(args: readonly string[], options?: ExecOptions): Promise<T> {
    return parseJson(await this.run([...args, '--output=json'], options));
  }

  /** The folders of the user's plugins. */
  pluginPath(): Promise<string> {
    return (this.#pluginPath ??= this.run(['env', 'HELM_PLUGINS']).then((output) => output.trim()));
  }

  major(): Promise<number> {
    return (this.#major ??= this.run(['version', '--short']).then((output) => {
      const major = Number(/^v?(\d+)\./.exec(output)?.[1]);
      if (major >= 3) return major;
      throw new SlipwayError('MISSING_TOOL', `Helm 3 or 4 is needed, but this one says "${output.trim()}".`);
    }));
  }
}

/** Some versions print "Pulled: …" and the like before it. */
export function parseJson<T>(output: string): T {
  return JSON.parse(output.slice(Math.max(output.search(/^[[{]/m), 0))) as T;
}
