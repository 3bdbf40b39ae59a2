import type { Diagnosis } from '../events/diagnosis.ts';
import type { KnownEvent, ResultEvent } from '../events/events.ts';
import type { StepResult } from '../events/result.ts';
import { formatDuration } from '../time/duration.ts';
import { drawGraph, drawTimeline } from './drawings.ts';
import { markup, type Markup } from './html.ts';
import { spansOf } from './timeline.ts';

export interface SavedFile {
  readonly step: string;
  readonly name: string;
  /** From the report's folder. */
  readonly path: string;
}

const STYLE = markup`
:root { color-scheme: light dark; --line: #8885; --quiet: #7b8490; }
.ready { --tone: #2a9d5c; } .failed { --tone: #dc3d43; } .cancelled { --tone: #c98a12; } .skipped, .blocked { --tone: #8a93a0; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; } h1 span { color: var(--tone); } h2 { margin-top: 2rem; font-size: 1.15rem; } h3, p { margin: .4rem 0; }
.quiet { color: var(--quiet); fill: var(--quiet); font-size: .85em; } .scroll { overflow-x: auto; }
section { border: 1px solid var(--line); border-left: 4px solid var(--tone); border-radius: 6px; padding: .5rem 1rem; margin: 1rem 0; }
pre { background: #8882; padding: .6rem; border-radius: 4px; white-space: pre-wrap; font-size: 13px; unicode-bidi: plaintext; }
svg { font-size: 14px; fill: CanvasText; } rect { fill: Canvas; stroke: var(--tone); stroke-width: 2; }
.edge { fill: none; stroke: var(--line); stroke-width: 1.5; } .edge.critical { stroke: CanvasText; stroke-width: 2; }
table { width: 100%; border-collapse: collapse; } th, td { padding: .2rem .5rem; white-space: nowrap; text-align: left; font-weight: 400; }
tr { border-top: 1px solid var(--line); } tr.critical th { font-weight: 700; } .track { width: 100%; } td.text { white-space: normal; }
.bar { height: .8rem; min-width: 2px; border-radius: 2px; background: var(--tone); opacity: .35; } .critical .bar { opacity: 1; }`;

/** The page about one run. */
export function renderPage(
  events: readonly KnownEvent[],
  result: ResultEvent,
  files: readonly SavedFile[],
): string {
  const {
    instance = 'Slipway',
    action = 'up',
    version,
  } = events.find((event) => event.type === 'plan') ?? {};
  const name = [instance, version, /^(up|down)$/.test(action) ? undefined : action].filter(Boolean).join(' ');
  const clusters = events.filter((event) => event.type === 'cluster');
  const warnings = events.filter((event) => event.type === 'warning');
  const failures = result.steps.filter((step) => step.error);
  const spans = spansOf(events);
  const path = spans.filter((span) => span.critical).map((span) => span.id);
  const verdict = !result.ok
    ? 'failed'
    : action === 'up'
      ? 'is ready'
      : action === 'down'
        ? 'is removed'
        : 'is done';

  return framePage(
    { name, verdict, ok: result.ok },
    markup`<p class="quiet">${new Date(result.time).toISOString()} · ${formatDuration(result.durationMs)}${clusters.map((one) => ` · ${one.name} at ${one.server}`)}</p>
${failures.length === 0 && result.error && markup`<section class="failed"><pre>${result.error.message}</pre></section>`}
${failures.map((step) => describeFailure(step, files))}
${warnings.length > 0 && markup`<h2>Warnings</h2><ul>${warnings.map(({ id, message }) => markup`<li><b>${id}</b>: ${message}</li>`)}</ul>`}
${
  spans.length > 0 &&
  markup`<h2>Graph</h2>${drawGraph(spans)}
<h2>Timeline</h2><p class="quiet">Critical path: ${path.join(' → ')}</p>${drawTimeline(spans)}`
}`,
  );
}

/** One page that needs no other file and no network, and runs no script. */
export function framePage(
  { name, verdict, ok }: { name: string; verdict: string; ok: boolean },
  body: Markup,
): string {
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${name} ${verdict}</title><style>${STYLE}</style></head><body>
<h1 class="${ok ? 'ready' : 'failed'}">${name} <span>${verdict}</span></h1>
${body}
</body></html>
`.text;
}

export function describeFiles(files: readonly SavedFile[]): Markup | false {
  const links = files.map(({ name, path }) => markup`<li><a href="${path}">${name}</a></li>`);
  return links.length > 0 && markup`<details><summary>Saved evidence</summary><ul>${links}</ul></details>`;
}

function describeFailure(
  { id, error, diagnosis, otherDiagnoses = [] }: StepResult,
  files: readonly SavedFile[],
): Markup {
  return markup`<section class="failed"><h3>${id}</h3><p class="quiet">${error?.code}: ${error?.message}</p>
${[diagnosis, ...otherDiagnoses].map((one) => one && describeDiagnosis(one))}
${describeFiles(files.filter((file) => file.step === id))}</section>`;
}

export function describeDiagnosis({ cause, object, summary, evidence, hint }: Diagnosis): Markup {
  return markup`<p><b>${summary}</b></p><p class="quiet">${cause} · ${object}</p>
${evidence.length > 0 && markup`<pre>${evidence.join('\n')}</pre>`}<p>${hint}</p>`;
}
