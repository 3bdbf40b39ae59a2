import type { ExecOptions, ExecResult, Tool } from '#core';
import type { Kube, Masking, RemoteSource } from '#kube';

/** What fetching a chart needs of whoever asks for it. */
export interface Host {
  readonly cwd: string;
  readonly namespace: string;
  readonly signal: AbortSignal;
  exec(this: void, tool: Tool, args: readonly string[], options?: ExecOptions): Promise<ExecResult>;
  tool(this: void, tool: Tool): string;
  fetch(this: void, source: RemoteSource): Promise<Buffer>;
  makeFolder(this: void): string;
  conceal(this: void, value: unknown): void;
  progress(this: void, message: string): void;
  warn(this: void, message: string): void;
}

/** What rendering one needs too. */
export interface RenderHost extends Host {
  readonly kube: Kube;
  readonly masking: Masking;
}
