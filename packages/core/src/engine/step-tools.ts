import { SlipwayError } from '../errors.ts';
import type { Tool } from '../process/tools.ts';
import { describeTool, isVendorTool, type VendorTool } from '../process/vendor-tool.ts';
import type { Session } from './session.ts';

type Fetched = { readonly path: string } | { readonly error: unknown };

/** The programs of one step. A vendor's is there only if the step lists it, so that no lock file or bundle lacks one. */
export class StepTools {
  readonly #id: string;
  readonly #session: Session;
  readonly #fetched = new Map<VendorTool, Fetched>();

  constructor(id: string, session: Session) {
    this.#id = id;
    this.#session = session;
  }

  /** A tool that cannot be had fails only the code that asks for its path. */
  async add(tools: readonly Tool[]): Promise<void> {
    const fetch = async (tool: VendorTool) => {
      const fetched = await this.#session.platform.fetchTool(tool, this.#id).then(
        (path) => ({ path }),
        (error: unknown) => ({ error }),
      );
      this.#fetched.set(tool, fetched);
    };
    await Promise.all(tools.filter(isVendorTool).map(fetch));
  }

  pathOf(tool: Tool): string {
    const matches = [...this.#fetched].filter(([own]) =>
      isVendorTool(tool) ? describeTool(own) === describeTool(tool) : own.name === tool,
    );
    const versions = [...new Set(matches.map(([own]) => describeTool(own)))];
    if (versions.length > 1)
      throw new SlipwayError(
        'INVALID_OPTION',
        `its "tools" have ${versions.toSorted().join(' and ')}. Pass the tool itself, and not its name.`,
      );
    const [, found] = matches.find(([own]) => own === tool) ?? matches[0] ?? [];
    if (!found) return this.#session.tool(tool);
    if ('error' in found) throw found.error;
    return found.path;
  }
}
