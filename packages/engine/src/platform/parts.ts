import { resolve } from 'node:path';
import type { AnyDefinition, Session } from '#core';
import type { Handler } from '#inventory';
import type { StartSandbox } from '../session/clusters.ts';
import type { KubernetesOptions } from '../session/options.ts';
import type { Bundled } from '../sources/bundled.ts';
import { downloadSource } from '../sources/download.ts';
import { LOCK_FILE, readLockFile } from '../sources/lock-file.ts';
import { SourceStore } from '../sources/store.ts';

/** How to put a sandbox in place of each cluster. */
export interface SandboxMode {
  readonly start: StartSandbox;
  readonly definition: AnyDefinition;
  /** It outlives the run, so its record is worth reading. */
  readonly lasts?: boolean;
}

/** What the layers above bring. */
export interface PlatformParts {
  readonly handlers: readonly Handler[];
  readonly bundle?: Bundled | undefined;
  readonly sandbox?: SandboxMode | undefined;
}

export function sourceStoreFor(
  { settings, plan, secrets }: Session,
  options: KubernetesOptions,
  { bundle }: PlatformParts,
): SourceStore {
  const { lockFile = LOCK_FILE, frozen, offline } = options;
  return new SourceStore({
    download: downloadSource,
    readLock: async () =>
      bundle ? bundle.lock : (await readLockFile(resolve(settings.cwd, lockFile))).get(plan.name),
    scrub: (text) => secrets.scrub(text),
    folder: bundle?.folder,
    frozen,
    offline,
  });
}
