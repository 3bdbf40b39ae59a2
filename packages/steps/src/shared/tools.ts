import type { Tool } from '#core';

/** A program that `slipway tools install` can fetch. */
export function installableTool(name: string): Tool {
  return { name, hint: `Run "slipway tools install ${name}"` };
}

export const HELM = installableTool('helm');
export const KIND = installableTool('kind');
export const KUBECTL = installableTool('kubectl');
