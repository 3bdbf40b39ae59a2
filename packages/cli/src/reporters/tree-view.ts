import truncate from 'cli-truncate';
import wrap from 'wrap-ansi';
import { formatDuration, listSome } from '#core';
import type { PlannedStep, RunEvent, StepStatus } from '#sdk';
import { paint, type Colour } from './colours.ts';
import { oneLine } from './printable.ts';
import { layOutTree, type TreeRow } from './tree-layout.ts';

type Phase = StepStatus | 'waiting' | 'queued' | 'running';

interface StepState {
  phase: Phase;
  startedAt?: number;
  durationMs?: number;
  progress?: string;
  suspicion?: string;
}

export interface Screen {
  readonly columns: number;
  readonly rows: number;
  readonly colours: boolean;
}

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MARKS: Record<Exclude<Phase, 'running'>, readonly [string, Colour]> = {
  waiting: ['○', 'dim'],
  queued: ['○', 'cyan'],
  ready: ['✔', 'green'],
  skipped: ['–', 'dim'],
  failed: ['✖', 'red'],
  blocked: ['·', 'dim'],
  cancelled: ['■', 'yellow'],
};
/** When the screen is too short, the rows of the first phases here are the last to go. */
const URGENCY: readonly Phase[] = [
  'failed',
  'running',
  'queued',
  'waiting',
  'cancelled',
  'blocked',
  'ready',
  'skipped',
];
const MOST_DETAIL_LINES = 4;

/** The state of a run as a picture. It does no I/O. */
export class TreeView {
  readonly #rows: readonly TreeRow[];
  readonly #states: ReadonlyMap<string, StepState>;
  readonly #labelWidth: number;

  constructor(steps: readonly PlannedStep[]) {
    this.#rows = layOutTree(steps);
    this.#states = new Map(steps.map(({ id }) => [id, { phase: 'waiting' }]));
    this.#labelWidth = this.#rows.reduce(
      (most, { step, branch }) => Math.max(most, branch.length + step.id.length + 2),
      0,
    );
  }

  apply(event: RunEvent): void {
    const state = 'id' in event ? this.#states.get(event.id) : undefined;
    if (!state) return;
    if (event.type === 'queued') state.phase = 'queued';
    if (event.type === 'started') Object.assign(state, { phase: 'running', startedAt: event.time });
    if (event.type === 'progress') state.progress = oneLine(event.message);
    if (event.type === 'diagnosis')
      state.suspicion = event.diagnoses[0] && oneLine(event.diagnoses[0].summary);
    if (event.type === 'retry') state.progress = `attempt ${event.attempt} failed: ${oneLine(event.message)}`;
    if (event.type === 'finished')
      Object.assign(state, { phase: event.status, durationMs: event.durationMs });
  }

  isRunning(id: string): boolean {
    return this.#phaseOf(id) === 'running';
  }

  /** The picture never outgrows the screen, or redrawing it would scroll. */
  draw(now: number, screen: Screen): string[] {
    const byUrgency = this.#rows.toSorted(
      (a, b) => URGENCY.indexOf(this.#phaseOf(a.step.id)) - URGENCY.indexOf(this.#phaseOf(b.step.id)),
    );
    const drawn = new Map<TreeRow, string[]>();
    let room = screen.rows - 2;
    for (const row of byUrgency) {
      const lines = this.#drawRow(row, now, screen);
      if ((room -= lines.length) < 0) break;
      drawn.set(row, lines);
    }
    const hidden = this.#rows.length - drawn.size;
    const lines = this.#rows.flatMap((row) => drawn.get(row) ?? []);
    return hidden > 0 ? [...lines, paint('dim', `… and ${hidden} more`, screen)] : lines;
  }

  #drawRow({ step, branch }: TreeRow, now: number, screen: Screen): string[] {
    const state = this.#states.get(step.id) ?? { phase: 'waiting' };
    const { phase, startedAt, durationMs } = state;
    const [mark, colour] =
      phase === 'running'
        ? [SPINNER.charAt(Math.floor(now / 100) % SPINNER.length), 'cyan' as const]
        : MARKS[phase];
    const elapsed =
      durationMs === undefined
        ? `${Math.floor((now - (startedAt ?? now)) / 1000)}s`
        : formatDuration(durationMs);

    const width = Math.min(this.#labelWidth, Math.floor(screen.columns * 0.45));
    const id = truncate(step.id, Math.max(width - branch.length - 2, 4), { position: 'middle' });
    const padding = ' '.repeat(Math.max(width - branch.length - id.length - 2, 0));
    const time = (startedAt === undefined ? '' : elapsed).padStart(6);
    const head = `${paint('dim', branch, screen)}${paint(colour, mark, screen)} ${id}${padding} ${paint('dim', time, screen)}  `;

    // What a step is stuck on is the line that matters most, so it wraps where the others are cut.
    const indent = width + 9;
    const room = Math.max(screen.columns - indent - 1, 10);
    const wrapped = wrap(this.#detailOf(step, state), room, { hard: true }).split('\n');
    const most = phase === 'running' ? MOST_DETAIL_LINES : 1;
    const [first = '', ...rest] = [
      ...wrapped.slice(0, most - 1),
      truncate(wrapped.slice(most - 1).join(' '), room),
    ].filter(Boolean);
    const tone = (text: string) =>
      phase !== 'running'
        ? paint('dim', text, screen)
        : state.suspicion
          ? paint('yellow', text, screen)
          : text;
    const rails = branch.replace('├', '│').replace('└', ' ');
    return [
      head + tone(first),
      ...rest.map(
        (line) => paint('dim', rails, screen) + ' '.repeat(Math.max(indent - rails.length, 0)) + tone(line),
      ),
    ].map((line) => truncate(line.trimEnd(), screen.columns));
  }

  #detailOf({ kind, needs }: PlannedStep, { phase, progress, suspicion }: StepState): string {
    const needsIn = (...phases: Phase[]) =>
      listSome(
        needs.filter((id) => phases.includes(this.#phaseOf(id))),
        4,
      );
    if (phase === 'running') return suspicion ?? progress ?? oneLine(kind);
    if (phase === 'ready') return oneLine(kind);
    if (phase === 'queued') return 'waits for a free slot';
    if (phase === 'blocked') return `blocked by ${needsIn('failed', 'blocked')}`;
    if (phase !== 'waiting') return phase;
    const outstanding = needsIn('waiting', 'queued', 'running');
    return outstanding && `waits for ${outstanding}`;
  }

  #phaseOf(id: string): Phase {
    return this.#states.get(id)?.phase ?? 'waiting';
  }
}
