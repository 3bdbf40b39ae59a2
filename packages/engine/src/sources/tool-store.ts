import { access, constants, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  describeTool,
  downloadFor,
  messageOf,
  Preview,
  SlipwayError,
  withPrefix,
  type Host,
  type Session,
  type ToolDownload,
  type VendorTool,
} from '#core';
import { describeUrl, PROGRAM_LIMITS, unpackProgram, type RemoteSource } from '#kube';
import type { SourceStore } from './store.ts';
import { fullContext } from '../step/full-context.ts';

/** A tool's download is a source like any other, with limits that suit a program. */
export function sourceOfTool({ url, sha256 }: ToolDownload): RemoteSource {
  return { type: 'url', url, sha256, isProgram: true };
}

/**
 * The vendors' programs of one run. Only the downloads are cached. Each run unpacks its own copy from bytes that it
 * has just checked, so no other run, and nothing that a program writes beside itself, can change what runs.
 */
export class ToolStore {
  readonly #session: Session;
  readonly #sources: SourceStore;
  readonly #paths = new Map<string, Promise<string>>();

  constructor(session: Session, sources: SourceStore) {
    this.#session = session;
    this.#sources = sources;
  }

  /** The path of the program for this machine. `id` is that of the step that needs it. */
  async pathOf(tool: VendorTool, id: string): Promise<string> {
    const key = JSON.stringify([tool.name, downloadFor(tool)]);
    const path = this.#paths.get(key) ?? this.#unpack(tool, id);
    this.#paths.set(key, path);
    return path;
  }

  /** The download for a platform, checked, and the program in it. */
  async fetch(tool: VendorTool, id: string, host?: Host): Promise<{ bytes: Buffer; program: Uint8Array }> {
    const download = downloadFor(tool, host);
    const preview = new Preview([], this.#session, { withoutClusters: true });
    const definition = { kind: 'tool', cluster: 'none' as const, apply: () => {} };
    const step = { id, name: id, definition, scopes: [], common: {} };
    // The download's own limit comes first, since its error names the address.
    const placement = { namespace: 'default', target: undefined, timeoutMs: PROGRAM_LIMITS.ms + 60_000 };
    try {
      const { value } = await preview.withContext(step, placement, (context) =>
        this.#sources.fetch(sourceOfTool(download), fullContext(context)),
      );
      const place = { name: tool.name, path: download.path };
      return {
        bytes: value.bytes,
        program: await unpackProgram(value.bytes, place, describeUrl(download.url)),
      };
    } catch (error) {
      this.#session.halted.throwIfAborted();
      throw withPrefix(describeTool(tool), error);
    }
  }

  async #unpack(tool: VendorTool, id: string): Promise<string> {
    const { program } = await this.fetch(tool, id);
    try {
      const file = process.platform === 'win32' ? `${tool.name}.exe` : tool.name;
      const path = join(this.#session.workspace.makeFolder(), file);
      await writeFile(path, program, { mode: 0o700 });
      await access(path, constants.X_OK).catch(() => {
        throw new Error(`programs cannot run in ${dirname(path)}`);
      });
      return path;
    } catch (error) {
      throw new SlipwayError(
        'MISSING_TOOL',
        `${describeTool(tool)} cannot be unpacked: ${messageOf(error)}. Set TMPDIR to a folder with room, where programs can run.`,
      );
    }
  }
}
