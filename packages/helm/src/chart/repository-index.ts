import { isPlainObject, toArray } from '#core';
import { parseYaml } from '#kube';

/**
 * A repository's index, cut down to one chart. Helm parses the whole index for each pull, which takes seconds for
 * a large one. An index that is not laid out as Helm writes it stays whole.
 */
export function indexFor(chart: string, index: string): string {
  const entries = /^entries:\r?\n/m.exec(index)?.index;
  const start = entries === undefined ? -1 : index.indexOf(`\n  ${chart}:\n`, entries);
  if (start < 0) return index;
  const rest = index.slice(start + 1);
  const own = rest.slice(0, /\n(?:[^\s#]| {2}[^\s#-])/.exec(rest)?.index);
  // An alias may lead to another chart's entry.
  return /(?::|^ *-) \*[\w-]+$/m.test(own) ? index : `apiVersion: v1\nentries:\n${own}\n`;
}

/**
 * Writes the index's addresses on the repository's own server as `repo` is written. Helm sends the login only where
 * the hosts are the same text, with or without ":443", and one that is in `repo` only to addresses that have it too.
 */
export function withOrigin(repo: string, index: string): string {
  const [written] = /^https?:\/\/[^/?#]*/i.exec(repo) ?? [];
  if (written === undefined) return index;
  const { origin } = new URL(written);
  return index.replaceAll(/https?:\/\/[^\s/?#@"']+(?=\/)/gi, (found) =>
    URL.canParse(found) && new URL(found).origin === origin ? written : found,
  );
}

/** The versions that an index lists for a chart, each with the address of its archive. */
export function versionsIn(chart: string, index: string): { version: string; url: string }[] {
  const [{ entries } = {}] = parseYaml(indexFor(chart, index), 'index.yaml') as { entries?: unknown }[];
  return toArray(isPlainObject(entries) ? entries[chart] : undefined)
    .filter(isPlainObject)
    .map(({ version, urls }) => ({ version: String(version), url: String(toArray(urls)[0]) }));
}
