import { join, resolve } from 'node:path';
import { folderOf, isOutput, WITHIN, type Plan, type Platform, type Session } from '#core';
import { isCluster } from '#kube';
import type { Kubernetes } from '../session/kubernetes.ts';
import type { KubernetesOptions } from '../session/options.ts';
import type { Bundled } from '../sources/bundled.ts';
import { LOCK_FILE, readLockFile } from '../sources/lock-file.ts';
import type { PlatformParts } from './parts.ts';

/** Flags that take over or delete are left out: they are meant for the plan that the user has named. */
export function nestIn(
  session: Session,
  outer: KubernetesOptions,
  parts: PlatformParts,
  platformFor: (options: KubernetesOptions, parts: PlatformParts) => Platform,
): Kubernetes['nest'] {
  return async (plan, given) => {
    const { tools, concurrency, timeoutMs, patienceMs, gracePeriodMs } = session.settings;
    const { frozen, offline, lockTimeout } = outer;
    const bundle = bundleFor(plan, parts.bundle, session);
    const cwd = parts.bundle?.prerequisites?.[plan.name]?.cwd ?? folderFor(plan, session);
    const [own, outers] = [join(cwd, LOCK_FILE), resolve(session.settings.cwd, outer.lockFile ?? LOCK_FILE)];
    const options = {
      [WITHIN]: session,
      cwd,
      lockFile: !bundle && (await readLockFile(own)).has(plan.name) ? own : outers,
      cluster: isOutput(outer.cluster) ? undefined : outer.cluster,
      signal: session.halted,
      timeout: timeoutMs,
      giveUpAfter: patienceMs === Infinity ? (false as const) : patienceMs,
      gracePeriod: gracePeriodMs,
      tools,
      concurrency,
      frozen,
      offline,
      lockTimeout,
      ...given,
    };
    const { cluster } = given;
    const sandbox =
      parts.sandbox && isCluster(cluster)
        ? { ...parts.sandbox, lasts: true, start: () => Promise.resolve(cluster) }
        : parts.sandbox;
    return { plan, options, bundle, platform: platformFor(options, { ...parts, bundle, sandbox }) };
  };
}

/** Its relative paths start in its own folder, as for the command. Plans that are written together share the caller's `cwd`. */
function folderFor(plan: Plan<unknown>, session: Session): string {
  const own = folderOf(plan);
  return own === undefined || own === folderOf(session.plan) ? session.settings.cwd : own;
}

/** The registry and its login are inputs of the bundle's own plan. */
function bundleFor(plan: Plan<unknown>, bundle: Bundled | undefined, outer: Session): Bundled | undefined {
  const part = bundle?.prerequisites?.[plan.name];
  if (!bundle || !part) return undefined;
  const { relocation, check } = bundle;
  return {
    ...bundle,
    lock: part.lock,
    results: part.results,
    relocation: relocation && ((context) => relocation(context, outermost(outer))),
    check: check && ((nodes, session) => check(nodes, session, outermost(outer))),
  };
}

function outermost(session: Session): Session {
  return session.outer ? outermost(session.outer) : session;
}
