import { inputsBehind, optionsOf, stepsBehind, type Preview, type Run, type StepSpec } from '#core';
import { readInstallEntry, writeInstallEntry } from '#inventory';
import { homeEntries, kubernetesOf, reachClusters } from '../session/kubernetes.ts';

/** One of a plan's outputs, as it is now. */
export interface OutputReading {
  readonly id: string;
  readonly kind: 'output';
  /** Missing where it is not known. */
  readonly found?: { readonly value: unknown };
}

interface Noted {
  readonly value: unknown;
  readonly shown: unknown;
}

/** The key of the plan's notes among the recorded outputs. */
export const NOTES_KEY = '(notes)';

/** Notes as a run has shown them. Their secrets are not stored. */
export interface StoredNotes {
  readonly shown: string;
  readonly hasSecrets: boolean;
}

/** Keeps the outputs and notes that cannot be read back: those made from a task's result, or from a secret input. */
export function recordOutputs({ session, outputs, notes, nodes }: Run): void {
  const { home } = kubernetesOf(session).record;
  // An action's outputs are not the install's.
  if (!home || session.settings.action) return;
  const readable = new Set<StepSpec>();
  const isReadable = (value: unknown) =>
    stepsBehind(value).every((step) => readable.has(step)) &&
    !inputsBehind(value).some(({ secret }) => secret);
  for (const { step, cluster, conditions } of nodes)
    if (step.definition.read && isReadable([step.own, cluster, conditions])) readable.add(step);

  const earlier = readInstallEntry(home.entries, 'outputs', session);
  const noted = Object.entries(optionsOf(session.plan).outputs ?? {}).flatMap(([name, output]) => {
    const evaluated = outputs.get(name);
    const note = evaluated ? { value: evaluated.value, shown: evaluated.shown } : earlier[name];
    return isReadable(output) || note === undefined ? [] : [[name, note] as const];
  });
  const shown = notes && session.secrets.scrub(notes.shown as string);
  const stored = notes ? { shown, hasSecrets: shown !== notes.value } : earlier[NOTES_KEY];
  const ofNotes =
    stored === undefined || isReadable(optionsOf(session.plan).notes) ? {} : { [NOTES_KEY]: stored };
  writeInstallEntry(home.entries, 'outputs', { ...Object.fromEntries(noted), ...ofNotes }, session);
}

/** Each output from the cluster as it is now, or else as the last run left it. */
export async function readOutputs(
  preview: Preview,
  names: readonly string[],
  reveal: boolean,
): Promise<OutputReading[]> {
  const { session, evaluator } = preview;
  const declared = (optionsOf(session.plan).outputs ?? {}) as Record<string, unknown>;
  await reachClusters(preview);
  const readings: OutputReading[] = [];
  for (const name of names) {
    const live = await evaluator.evaluate(declared[name]);
    const entries = live.unknown ? await homeEntries(preview) : undefined;
    const found = live.unknown
      ? entries && (readInstallEntry(entries, 'outputs', session)[name] as Noted | undefined)
      : live;
    readings.push({
      id: name,
      kind: 'output',
      ...(found && { found: { value: reveal ? found.value : found.shown } }),
    });
  }
  return readings;
}
