import { CommandError, installableTool, type ExecOptions } from '#core';
import { fromHelm } from './errors.ts';
import type { Host } from './host.ts';

export const HELM = installableTool('helm');

/** Runs the real `helm`, 3 or 4, and resolves to its standard output. */
export async function runHelm(
  host: Host,
  args: readonly string[],
  options: ExecOptions = {},
): Promise<string> {
  try {
    const env = { HELM_DEBUG: undefined, HELM_NAMESPACE: host.namespace, ...options.env };
    return (await host.exec(HELM, args, { ...options, env })).stdout;
  } catch (error) {
    throw error instanceof CommandError ? fromHelm(error) : error;
  }
}
