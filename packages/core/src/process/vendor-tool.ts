import { SlipwayError } from '../errors.ts';
import { isPlainObject } from '../plain-data.ts';
import { didYouMean } from '../text/near-names.ts';
import { forAuthor } from '../text/reader.ts';
import { describeValue } from '../text/phrases.ts';
import { thisHost, type Host } from './host.ts';

/** A system and a processor, as Go names them. */
export type ToolPlatform = `${'linux' | 'darwin' | 'windows'}-${'amd64' | 'arm64'}`;

/** Where a vendor publishes a program for one platform. */
export interface ToolDownload {
  /** Of the program itself, or of a `.gz`, `.tar`, `.tar.gz` or `.zip` that has it. */
  readonly url: string;
  /** Of that file, in hex, as `sha256sum` prints it. */
  readonly sha256: string;
  /** The program's path in the archive. Default: the one file there that has the tool's name. */
  readonly path?: string | undefined;
}

/** What `tool` takes. */
export interface ToolOptions {
  /** As the vendor writes it. */
  readonly version: string;
  /** By platform, such as `'linux-amd64'`. */
  readonly downloads: { readonly [Platform in ToolPlatform]?: ToolDownload };
}

/** A vendor's program, as `tool` declares it. */
export interface VendorTool extends ToolOptions {
  readonly name: string;
}

const PLATFORMS = ['linux', 'darwin', 'windows'].flatMap((os) => [`${os}-amd64`, `${os}-arm64`]);
const BRAND = Symbol.for('slipway.tool');
const STORED = 'slipway.tool';

/**
 * The downloads are private, so the record and the digest of a step's options have only the name and the version.
 * A new mirror then repeats no step, and no address in a cluster can say what runs on this machine.
 */
class DeclaredTool implements VendorTool {
  readonly kind = STORED;
  readonly name: string;
  readonly version: string;
  readonly #downloads: ToolOptions['downloads'];

  constructor(name: string, { version, downloads }: ToolOptions) {
    this.name = name;
    this.version = version;
    this.#downloads = structuredClone(downloads);
  }

  get downloads(): ToolOptions['downloads'] {
    return this.#downloads;
  }

  get [BRAND](): true {
    return true;
  }
}

/** Declares a vendor's program, for the `tools` of a step. It is fetched when that step needs it, and checked before it runs. */
export function tool(name: string, options: ToolOptions): VendorTool {
  const fault = findFault(name, options);
  if (fault) throw new SlipwayError('INVALID_PLAN', `tool(${describeValue(name)}): ${fault}`);
  return new DeclaredTool(name, options);
}

/** Whether a value is what `tool` returns. */
export function isVendorTool(value: unknown): value is VendorTool {
  return typeof value === 'object' && value !== null && BRAND in value;
}

/** What the record has in place of a tool. */
export function isStoredTool(value: unknown): boolean {
  return isPlainObject(value) && value.kind === STORED;
}

export function describeTool({ name, version }: VendorTool): string {
  return `${name} ${version}`;
}

export function findDownload({ downloads }: VendorTool, { os, arch }: Host): ToolDownload | undefined {
  return downloads[`${os}-${arch}` as ToolPlatform];
}

export function downloadFor(wanted: VendorTool, host: Host = thisHost()): ToolDownload {
  const download = findDownload(wanted, host);
  if (download) return download;
  const others = PLATFORMS.filter((platform) => wanted.downloads[platform as ToolPlatform]);
  throw new SlipwayError(
    'MISSING_TOOL',
    `${describeTool(wanted)} has no download for ${host.os}-${host.arch}, only for ${others.join(', ')}. ${forAuthor('Add one to its "downloads".')}`,
  );
}

function findFault(name: unknown, options: unknown): string | undefined {
  // It becomes the name of a file.
  if (typeof name !== 'string' || !/^\w[\w.+-]{0,99}$/.test(name))
    return 'the name must be that of the program, such as "flux".';
  if (!isPlainObject(options)) return 'it needs { version, downloads }.';
  const { version, downloads } = options;
  const unknown = findUnknown(options, ['version', 'downloads'], 'option');
  if (unknown) return unknown;
  if (typeof version !== 'string' || !/^[!-~]+$/.test(version))
    return `"version" must be a string such as "2.4.0", but is ${describeValue(version)}.`;
  const given = isPlainObject(downloads)
    ? Object.entries(downloads).filter(([, one]) => one !== undefined)
    : [];
  if (given.length === 0)
    return '"downloads" must have a { url, sha256 } for a platform, such as "linux-amd64".';
  return (
    findUnknown(downloads as object, PLATFORMS, 'platform') ??
    given.map(([platform, one]) => findFaultInDownload(one, `downloads.${platform}`)).find(Boolean)
  );
}

function findFaultInDownload(download: unknown, place: string): string | undefined {
  if (!isPlainObject(download)) return `"${place}" must be { url, sha256 }.`;
  const { url, sha256, path } = download;
  const unknown = findUnknown(download, ['url', 'sha256', 'path'], `field of "${place}"`);
  if (unknown) return unknown;
  // The value is left out, since an address may hold a secret.
  if (typeof url !== 'string' || !/^https?:\/\//i.test(url) || !URL.canParse(url))
    return `"${place}.url" must be a string that starts with https:// or http://.`;
  if (typeof sha256 !== 'string' || !/^[\da-f]{64}$/i.test(sha256))
    return `"${place}.sha256" must be 64 hex digits, as sha256sum prints them.`;
  if (path !== undefined && (typeof path !== 'string' || path === ''))
    return `"${place}.path" must be the program's path in the archive.`;
  return undefined;
}

function findUnknown(given: object, names: readonly string[], noun: string): string | undefined {
  const name = Object.keys(given).find((one) => !names.includes(one));
  if (name === undefined) return undefined;
  return `${JSON.stringify(name)} is no ${noun}.${didYouMean(name, names) || ` There are: ${names.join(', ')}.`}`;
}
