import { isPlainObject } from '#core';
import { decodeText, parseLeavingText, type SourcedObject } from '#kube';
import type { Dependency, HelmRelease } from '../release/format.ts';
import { parseRendered } from '../release/manifest.ts';
import { assertChartSeparated } from '../release/separators.ts';
import type { ChartTexts } from './chart-texts.ts';

/** A file in the `crds/` folder of a chart or of a subchart. */
export interface CrdFile {
  readonly path: string;
  readonly content: Buffer;
  /** The names under which the chart depends on the subchart that has it. Without any, it is always on. */
  readonly aliases: readonly string[];
  /** Values may turn it off further down, which a stored release does not show. */
  readonly isNested: boolean;
}

const parsed = new WeakMap<CrdFile, SourcedObject[]>();

export function crdFilesOf(chart: ChartTexts): CrdFile[] {
  const below = (
    texts: ChartTexts,
    folder: string,
    own: Pick<CrdFile, 'aliases' | 'isNested'>,
  ): CrdFile[] => [
    ...(texts.crdFiles ?? [])
      .filter(([name]) => /^crds\/.*\.(ya?ml|json)$/i.test(name))
      .map(([name, content]) => ({ path: `${folder}/${name}`, content, ...own })),
    ...texts.subcharts.flatMap((subchart) => {
      const { name } = metadataOf(subchart);
      const uses = metadataOf(texts).dependencies.filter((one) => one.name === name);
      const where =
        texts === chart
          ? { ...own, aliases: uses.map((one) => one.alias ?? name) }
          : { ...own, isNested: own.isNested || uses.some((one) => one.condition ?? one.tags) };
      return below(subchart, `${folder}/charts/${name}`, where);
    }),
  ];
  return below(chart, metadataOf(chart).name, { aliases: [], isNested: false });
}

/** Whether the values of a release have left the file's subchart on, as far as the release shows. */
export function isEnabledIn({ chart }: HelmRelease, { aliases }: CrdFile): boolean {
  const enabled = (chart.metadata.dependencies ?? []).map(({ name, alias }) => alias ?? name);
  return aliases.length === 0 || aliases.some((alias) => enabled.includes(alias));
}

export function crdsIn(file: CrdFile): SourcedObject[] {
  const known = parsed.get(file);
  if (known) return known;
  const text = decodeText(file.content);
  assertChartSeparated(text, file.path);
  // A file that "helm template" has made names other sources in its comments.
  const items = parseRendered(text, file.path).flatMap(({ objects }) =>
    objects.map(({ object }) => ({ object, source: file.path })),
  );
  parsed.set(file, items);
  return items;
}

function metadataOf({ files }: ChartTexts): { name: string; dependencies: Dependency[] } {
  // Only a chart of API version 1 has the second.
  const [own, required] = ['Chart.yaml', 'requirements.yaml'].map((file) => {
    const [document] = parseLeavingText(files.get(file) ?? '', file);
    return isPlainObject(document) ? document : {};
  });
  const dependencies = [own?.dependencies, required?.dependencies].flat().filter(isPlainObject);
  return { name: String(own?.name), dependencies: dependencies as unknown as Dependency[] };
}
