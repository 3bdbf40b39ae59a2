import { assertSeparated, MergedObjectsError, splitDocuments } from '#kube';
import { PlanFault } from '#engine';

interface Rendered {
  readonly manifest?: string | undefined;
  readonly hooks?: readonly { readonly manifest: string; readonly path?: string }[] | undefined;
}

/** In place of a comment, Helm 4 gives a post-renderer this. */
const FILE_ANNOTATION = /^(?: *annotations:\n)? *postrenderer\.helm\.sh\/postrender-filename: '?(.*?)'?\n/m;

/** By the values that they were rendered with, which a step's dry run and its real one share. */
const checked = new WeakSet<object>();

/**
 * Refuses a rendering in which two objects are written as one, of which Helm would take the second. A stored
 * revision is never checked, so that it can still be upgraded and removed.
 */
export function assertChartSeparated(manifest: string, file = 'the chart'): void {
  for (const { text } of splitDocuments(manifest)) {
    const comment = /^\s*# Source: (.*)\n/.exec(text);
    file = comment?.[1]?.trim() ?? FILE_ANNOTATION.exec(text)?.[1] ?? file;
    const own = text.slice(comment?.[0].length).replace(FILE_ANNOTATION, '');
    try {
      assertSeparated({ text: own, line: 1 }, `${file}, as rendered`);
    } catch (error) {
      throw error instanceof MergedObjectsError ? new PlanFault(error.code, error.message) : error;
    }
  }
}

export function checkRendering(values: object, { manifest = '', hooks = [] }: Rendered): void {
  assertChartSeparated(manifest);
  for (const hook of hooks) assertChartSeparated(hook.manifest, hook.path);
  checked.add(values);
}

/** A first install goes straight to Helm, so one that has had no dry run is rendered here. */
export async function checkFirstInstall(chart: {
  readonly values: object;
  template(args: readonly string[]): Promise<string>;
}): Promise<void> {
  if (checked.has(chart.values)) return;
  await chart.template([]).catch((error: unknown) => {
    // Helm reports any other fault as it installs.
    if (error instanceof PlanFault) throw error;
  });
}
