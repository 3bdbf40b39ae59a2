import type { Diagnosis } from '../events/diagnosis.ts';
import type { PlannedStep } from '../events/events.ts';
import type { StepStatus } from '../events/result.ts';
import { drawGraph } from './drawings.ts';
import { markup } from './html.ts';
import { describeDiagnosis, describeFiles, framePage, type SavedFile } from './page.ts';

/** An install as it is now. */
export interface Snapshot {
  readonly name: string;
  /** Versions and the like, by their titles. */
  readonly facts: Readonly<Record<string, string | undefined>>;
  readonly graph: readonly PlannedStep[];
  readonly steps: readonly {
    readonly id: string;
    readonly state: string;
    readonly message: string;
    readonly diagnosis?: Diagnosis | undefined;
  }[];
  /** A row for each past run. */
  readonly history: readonly (readonly string[])[];
  /** What could not be read. */
  readonly gaps: readonly string[];
  /** One that is no step's has the empty id. */
  readonly files: readonly SavedFile[];
}

const TONES: Readonly<Record<string, StepStatus>> = {
  ready: 'ready',
  pending: 'failed',
  failed: 'failed',
  absent: 'blocked',
};

export function isHealthy({ steps }: Pick<Snapshot, 'steps'>): boolean {
  return steps.length > 0 && !steps.some(({ state }) => /^(pending|failed|absent)$/.test(state));
}

export function renderSnapshot(snapshot: Snapshot): string {
  const { name, facts, graph, steps, history, gaps, files } = snapshot;
  const ok = isHealthy(snapshot);
  const toneOf = (state = '') => TONES[state] ?? 'skipped';
  const states = new Map(steps.map(({ id, state }) => [id, state]));
  const spans = graph.map((step) => ({
    ...step,
    status: toneOf(states.get(step.id)),
    start: undefined,
    end: 0,
    critical: false,
  }));
  const rowOf = (cells: readonly string[]) =>
    markup`<tr>${cells.map((cell) => markup`<td class="text">${cell}</td>`)}</tr>`;
  const sectionOf = ({ id, state, message, diagnosis }: Snapshot['steps'][number]) =>
    markup`<section class="${toneOf(state)}"><h3>${id}</h3><p class="quiet">${state}: ${message}</p>
${diagnosis && describeDiagnosis(diagnosis)}${describeFiles(files.filter((file) => file.step === id))}</section>`;
  const troubledFirst = steps.toSorted(
    (a, b) => Number(toneOf(b.state) === 'failed') - Number(toneOf(a.state) === 'failed'),
  );

  return framePage(
    { name, verdict: ok ? 'is healthy' : 'is not healthy', ok },
    markup`<table>${Object.entries(facts).map(([title, value]) => value !== undefined && rowOf([title, value]))}</table>
${gaps.length > 0 && markup`<h2>Not in this report</h2><ul>${gaps.map((gap) => markup`<li>${gap}</li>`)}</ul>`}
<h2>Steps</h2>${troubledFirst.map(sectionOf)}
<h2>Graph</h2>${drawGraph(spans)}
${history.length > 0 && markup`<h2>History</h2><table>${history.map(rowOf)}</table>`}
<h2>Other files</h2>${describeFiles(files.filter((file) => !states.has(file.step)))}`,
  );
}
