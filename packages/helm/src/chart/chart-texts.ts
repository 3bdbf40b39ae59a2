import { filesOf } from './files.ts';
import { LARGEST_CHART_BYTES, unpack, type Files } from './unpack.ts';

/** The files that tell which values a chart has, by their path in it, and the same of each of its subcharts. */
export interface ChartTexts {
  readonly files: ReadonlyMap<string, string>;
  /** The files that may define a CRD. */
  readonly crdFiles?: Files;
  readonly subcharts: readonly ChartTexts[];
}

const DEEPEST_SUBCHART = 10;
const TEMPLATE_WORDS = ['.Values', '.Capabilities', 'lookup '];
const DECLARATIONS = /^(Chart\.yaml|requirements\.yaml|values\.yaml|values\.schema\.json)$/;

export async function readChartTexts(chart: string): Promise<ChartTexts> {
  const room = { bytes: LARGEST_CHART_BYTES };
  const files: Files = [];
  for await (const { name, content } of filesOf(chart)) {
    if (name === '') return textsOf(await unpack(content, room), 0, room);
    files.push([name, content]);
  }
  return textsOf(files, 0, room);
}

async function textsOf(files: Files, depth: number, room: { bytes: number }): Promise<ChartTexts> {
  const own = new Map<string, string>();
  const crdFiles: Files = [];
  const nested = new Map<string, Files>();
  for (const [name, content] of files) {
    const [, entry, rest] = /^charts\/([^/]+)(?:\/(.+))?$/.exec(name) ?? [];
    if (entry === undefined) {
      // With `tpl`, any file may be a template.
      const isTemplate =
        name.startsWith('templates/') ||
        (!name.endsWith('.md') && TEMPLATE_WORDS.some((word) => content.includes(word)));
      if (isTemplate || DECLARATIONS.test(name)) own.set(name, content.toString());
      if (name.startsWith('crds/') || (!name.endsWith('.md') && content.includes('CustomResourceDefinition')))
        crdFiles.push([name, content]);
    } else if (depth < DEEPEST_SUBCHART) {
      if (rest !== undefined && !nested.has(entry)) nested.set(entry, []);
      if (rest !== undefined) nested.get(entry)?.push([rest, content]);
      else if (entry.endsWith('.tgz')) nested.set(entry, await unpack(content, room));
    }
  }
  return {
    files: own,
    crdFiles,
    subcharts: await Promise.all([...nested.values()].map((one) => textsOf(one, depth + 1, room))),
  };
}
