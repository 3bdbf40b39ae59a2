import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import which from 'which';
import { SlipwayError } from '../errors.ts';
import { isForCustomer } from '../text/reader.ts';
import { describeTool, isVendorTool, type VendorTool } from './vendor-tool.ts';

/** A program that a step needs: its name, its name and how to get it, or what `tool` returns. */
export type Tool = string | { readonly name: string; readonly hint: string } | VendorTool;

/** Paths of programs by name. They win over the environment, PATH and the cache. */
export type ToolPaths = Readonly<Record<string, string>>;

/** A bundle has no command that installs tools. */
const INSTALLABLE = Symbol.for('slipway.installable');

/** Where Slipway keeps what it has fetched. The programs are in its folder `bin`. */
export function cacheFolder(): string {
  const { SLIPWAY_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(SLIPWAY_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'slipway'));
}

export function toolFolder(): string {
  return join(cacheFolder(), 'bin');
}

export function toolName(tool: Tool): string {
  return typeof tool === 'string' ? tool : tool.name;
}

/** Looks in an explicit setting, then on PATH, then in Slipway's cache. */
export function findTool(tool: Tool, paths: ToolPaths = {}): string {
  if (isVendorTool(tool))
    throw new SlipwayError(
      'INVALID_PLAN',
      `${describeTool(tool)} is not fetched here. List it in the "tools" of a shell step or of defineStep(), and use that step's context.`,
    );
  const name = toolName(tool);
  const variable = `SLIPWAY_${name.toUpperCase().replaceAll(/[^A-Z\d]/g, '_')}`;
  const setting = paths[name] ?? (process.env[variable] || undefined);
  const path = [process.env.PATH, toolFolder()].filter(Boolean).join(delimiter);
  const found = which.sync(setting ?? name, { path, nothrow: true });
  if (found) return resolve(found);

  if (setting) {
    const origin = paths[name] ? `The option tools.${name}` : variable;
    throw new SlipwayError('MISSING_TOOL', `${origin} is "${setting}", which is not a program.`);
  }
  const hint =
    typeof tool === 'string' || (isForCustomer() && INSTALLABLE in tool) ? 'Install it' : tool.hint;
  throw new SlipwayError(
    'MISSING_TOOL',
    `"${name}" is not on PATH. ${hint}, or set ${variable} to its path.`,
  );
}

/** A program that `slipway tools install` can fetch. */
export function installableTool(name: string): Tool {
  return Object.defineProperty({ name, hint: `Run "slipway tools install ${name}"` }, INSTALLABLE, {});
}
