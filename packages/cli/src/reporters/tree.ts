import { createLogUpdate } from 'log-update';
import type { Reporter, ResultEvent, RunEvent } from '#sdk';
import { paint } from './colours.ts';
import { fitToWidth } from './fit.ts';
import { describeCluster, describeKept, describeResult, type Action } from './lines.ts';
import { oneLine, printable } from './printable.ts';
import type { ReporterOptions } from './streams.ts';
import { TreeView, type Screen } from './tree-view.ts';

const FRAME_MS = 100;

/** A reporter that draws the run as a live tree in a terminal. */
export type TreeReporter = Reporter & {
  /** Prints text above the tree. Writing to the terminal in any other way would garble it. */
  print(text: string): void;
  /** Takes the tree off the screen while `work` has the terminal, as for a question. */
  aside<T>(work: () => Promise<T>): Promise<T>;
};

/** A live tree of the steps, for a terminal. Logs and warnings scroll by above it. */
export function treeReporter({
  output = process.stdout,
  errors = process.stderr,
}: ReporterOptions<NodeJS.WriteStream> = {}): TreeReporter {
  // Hiding the cursor would leave it hidden after `kill -9`.
  const frame = createLogUpdate(output, { showCursor: true });
  const screen = (): Screen => ({
    columns: output.columns || 80,
    rows: output.rows || 24,
    colours: output.hasColors?.() ?? false,
  });
  const fitted = (text: string) => fitToWidth(text, screen().columns);
  let view: TreeView | undefined;
  let action: Action = 'up';
  let timer: NodeJS.Timeout | undefined;

  let height = 0;
  let isAside = false;
  const draw = () => {
    if (isAside) return;
    const lines = view?.draw(Date.now(), screen()) ?? [];
    // log-update redraws only the lines that differ, and loses one when a row in the middle grows.
    if (lines.length !== height) frame.clear();
    height = lines.length;
    frame(lines.join('\n'));
  };
  const print = (text: string) => {
    if (!view || isAside) return void output.write(text);
    frame.clear();
    output.write(text.endsWith('\n') ? text : `${text}\n`);
  };
  const printAbout = (id: string, text: string, label: string) => {
    for (const line of printable(text).split('\n'))
      print(`${fitted(`${paint('dim', id, screen())} ${label} ${line}`)}\n`);
  };

  const finish = (result: ResultEvent) => {
    clearInterval(timer);
    if (view) {
      frame.clear();
      output.write(`${view.draw(result.time, { ...screen(), rows: Infinity }).join('\n')}\n\n`);
      view = undefined;
    }
    // An output is not fitted to the screen, so that it can be copied.
    for (const line of [...describeKept(result).map(fitted), ...describeResult(result, action)])
      output.write(`${line}\n`);
    if (result.error) errors.write(`${fitted(printable(result.error.message))}\n`);
  };

  const report = (event: RunEvent) => {
    view?.apply(event);
    if (event.type === 'plan') {
      action = event.action;
      view = new TreeView(event.steps);
      timer = setInterval(draw, FRAME_MS).unref();
    }
    if (event.type === 'cluster') {
      const [title, ...hints] = describeCluster(event, action);
      print(`${fitted([title, ...hints.map((hint) => paint('dim', hint, screen()))].join('\n'))}\n`);
    }
    if (event.type === 'inputs' || event.type === 'version') print(`${fitted(oneLine(event.message))}\n`);
    if (event.type === 'lock') print(`${fitted(paint('yellow', oneLine(event.message), screen()))}\n`);
    if (event.type === 'removed') printAbout(event.id, event.object, 'deleted');
    // Pruning comes after the steps, so the tree has no row on which to say what holds it up.
    if (event.type === 'diagnosis' && event.diagnoses[0] && !view?.isRunning(event.id))
      printAbout(event.id, event.diagnoses[0].summary, paint('yellow', 'suspected:', screen()));
    if (event.type === 'log') printAbout(event.id, event.message, paint('dim', '│', screen()));
    if (event.type === 'warning') printAbout(event.id, event.message, paint('yellow', 'warning:', screen()));
    if (event.type === 'result') finish(event);
  };
  const aside = async <T>(work: () => Promise<T>) => {
    frame.clear();
    isAside = true;
    return work().finally(() => (isAside = false));
  };
  return Object.assign(report, { print, aside });
}
