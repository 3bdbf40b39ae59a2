import { assertSeparated, splitDocuments } from '#kube';

/**
 * Refuses a rendering in which two objects are written as one, of which Helm would take the second. A stored
 * revision is never checked, so that it can still be upgraded and removed.
 */
export function assertChartSeparated(manifest: string, file = 'the chart'): void {
  for (const { text } of splitDocuments(manifest)) {
    const comment = /^\s*# Source: (.*)\n/.exec(text);
    file = comment?.[1]?.trim() ?? file;
    assertSeparated({ text: text.slice(comment?.[0].length), line: 1 }, `${file}, as rendered`);
  }
}
