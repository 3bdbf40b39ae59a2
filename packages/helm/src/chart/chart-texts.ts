import { filesOf } from './files.ts';
import { unpack, type Files } from './unpack.ts';

/** The files that tell which values a chart has, by their path in it, and the same of each of its subcharts. */
export interface ChartTexts {
  readonly files: ReadonlyMap<string, string>;
  /** The files that may define a CRD. */
  readonly crdFiles?: Files;
  readonly subcharts: readonly ChartTexts[];
}

const DEEPEST_SUBCHART = 10;
const DECLARATIONS = /^(Chart\.yaml|requirements\.yaml|values\.yaml|values\.schema\.json)$/;

export async function readChartTexts(chart: string): Promise<ChartTexts> {
  const files: Files = [];
  for await (const { name, content } of filesOf(chart))
    files.push(...(name === '' ? await unpack(content) : [[name, content] as const]));
  return textsOf(files, 0);
}

async function textsOf(files: Files, depth: number): Promise<ChartTexts> {
  const own = new Map<string, string>();
  const crdFiles: Files = [];
  const nested = new Map<string, Files>();
  for (const [name, content] of files) {
    const [, entry, rest] = /^charts\/([^/]+)(?:\/(.+))?$/.exec(name) ?? [];
    if (entry === undefined) {
      // With `tpl`, any file may be a template.
      const isTemplate =
        name.startsWith('templates/') || (!name.endsWith('.md') && content.includes('.Values'));
      if (isTemplate || DECLARATIONS.test(name)) own.set(name, content.toString());
      if (name.startsWith('crds/') || (!name.endsWith('.md') && content.includes('CustomResourceDefinition')))
        crdFiles.push([name, content]);
    } else if (depth < DEEPEST_SUBCHART) {
      if (rest !== undefined) nested.set(entry, [...(nested.get(entry) ?? []), [rest, content]]);
      else if (entry.endsWith('.tgz')) nested.set(entry, await unpack(content));
    }
  }
  return {
    files: own,
    crdFiles,
    subcharts: await Promise.all([...nested.values()].map((one) => textsOf(one, depth + 1))),
  };
}
