import {
  inspectPlan,
  SlipwayError,
  stepsNamed,
  withActions,
  withPreview,
  type Node,
  type Plan,
  type Preview,
} from '#core';
import type { Tunnel } from '#kube';
import type { PastRun } from '#inventory';
import { historyOfInstall, reachClusters, readLogs, readNotes, traitsOf, type LogsRequest } from '#engine';
import { READ_LIMIT_MS, type StatusOptions } from './inspect.ts';
import { platformFor } from './platform.ts';

/** The options of `logs`: which install, and which of its logs. */
export type LogsOptions = StatusOptions & LogsRequest;

/** The options of `connect`. */
export interface ConnectOptions extends StatusOptions {
  /** The id of a step that opens a tunnel, such as `portForward`, or of a group. Default: every tunnel of the plan. */
  step?: string;
}

/** The options of `notes`. */
export interface NotesOptions extends StatusOptions {
  /** Show secrets, which are masked otherwise. */
  reveal?: boolean;
}

/** The notes of what is installed, with secrets masked unless `reveal` is set. It changes nothing, and runs no task. */
export async function notes(plan: Plan<unknown>, options: NotesOptions = {}): Promise<string> {
  const [read] = await inspectPlan(
    plan,
    { ...options, readLimitMs: READ_LIMIT_MS, mayLack: true },
    platformFor(options),
    async (preview) => [
      { id: plan.name, kind: 'notes', text: await readNotes(preview, options.reveal ?? false) },
    ],
  );
  return read?.text ?? '';
}

/** The runs that have changed an install, or have failed at it, oldest first. */
export function history(plan: Plan<unknown>, options: StatusOptions = {}): Promise<PastRun[]> {
  return lookAt(plan, options, historyOfInstall);
}

/** Passes the logs of an install's pods to `onLine`, and resolves to how many containers have one. */
export function logs(
  plan: Plan<unknown>,
  { step, follow, previous, tail, onLine, ...options }: LogsOptions,
): Promise<number> {
  return lookAt(withActions(plan), options, (preview) =>
    readLogs(preview, { step, follow, previous, tail, onLine }),
  );
}

/** Opens the plan's tunnels, and calls `use` with them, by their steps' ids. They close when that has ended. */
export function connect<T>(
  plan: Plan<unknown>,
  use: (tunnels: Readonly<Record<string, Tunnel>>) => T | PromiseLike<T>,
  { step, ...options }: ConnectOptions = {},
): Promise<T> {
  return lookAt(plan, options, async (preview) => {
    const named = step === undefined ? preview.nodes : stepsNamed(step, preview.nodes, 'The command');
    const nodes = named.filter((node) => traitsOf(node.step.definition).tunnel);
    if (nodes.length === 0)
      throw new SlipwayError(
        'INVALID_OPTION',
        `${step === undefined ? 'The plan' : `"${step}"`} opens no tunnel. Add a step that does, such as portForward.`,
      );
    await reachClusters(preview);
    return use(Object.fromEntries((await Promise.all(nodes.map((node) => reopen(node, preview)))).flat()));
  });
}

async function reopen(node: Node, preview: Preview): Promise<[string, Tunnel][]> {
  const { id, definition } = node.step;
  const sighting = await preview.read(node);
  if (sighting !== 'absent' && !('problem' in sighting)) {
    const tunnel = sighting.value === undefined ? undefined : traitsOf(definition).tunnel?.(sighting.value);
    return tunnel ? [[id, tunnel]] : [];
  }
  const why =
    sighting === 'absent'
      ? (preview.whyAbsent(node) ?? 'what it leads to is not installed')
      : (sighting.problem ?? 'its options are known only in a run');
  throw new SlipwayError('NOT_READY', `The tunnel "${id}" cannot be opened: ${why.replace(/\.$/, '')}.`);
}

export function lookAt<T>(
  plan: Plan<unknown>,
  options: StatusOptions,
  look: (preview: Preview) => Promise<T>,
): Promise<T> {
  return withPreview(
    plan,
    { ...options, readLimitMs: READ_LIMIT_MS, mayLack: true },
    platformFor(options),
    look,
  );
}
