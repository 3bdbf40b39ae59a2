import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { isSlipwayError, leavesOf } from '#core';
import { parseYaml } from '#kube';
import type { Chart } from '../chart/chart.ts';
import { filesOf } from '../chart/files.ts';
import { unpack, type Files } from '../chart/unpack.ts';
import type { RenderHost } from '../program/host.ts';
import type { HelmRelease } from '../release/format.ts';
import { allFilesOf } from '../chart/all-files.ts';
import { helperTemplates, replacedFunctions } from './helper-templates.ts';
import { exactDigits, hasExponent, largeNumbersIn } from './large-numbers.ts';
import { ACTION, rewriteTemplate, type Call } from './rewrite-template.ts';

// Helm reads each number in values as a float, and Go prints 10485760 as 1.048576e+07. An integer in its place would
// break templates that count on a float, and a replacement in the result could reach no checksum. So Helm renders a
// copy of the chart, in which a number stays a float until a template turns it into text.

const HELPERS = 'templates/_slipway.tpl';
const TEMPLATE = /^(charts\/[^/]+\/)*templates\//;
const SUBCHART = /^(charts\/[^/]+\/)*charts\/[^/]+\.tgz$/;

interface Copy {
  readonly path: string;
  /** The chart's own files. */
  readonly originals: ReadonlyMap<string, Buffer>;
}

/** How to have Helm render the chart at a path. */
export interface Rendering<T> {
  run(path: string): Promise<T>;
  textOf(result: T): string;
}

const copies = new WeakMap<Chart, Promise<Copy>>();

/** Renders so that large numbers have their digits. A chart without any is rendered as it is. */
export async function withDigits<T>(chart: Chart, how: Rendering<T>, host: RenderHost): Promise<T> {
  if (!(await hasLargeNumbers(chart))) {
    const plain = await how.run(chart.path);
    // A template may compute one.
    if (!hasExponent(how.textOf(plain))) return plain;
  }
  const copying = copies.get(chart) ?? copyOf(chart, host);
  copies.set(chart, copying);
  return how.run((await copying).path).catch(async (error: unknown) => {
    if (!isSlipwayError(error) || error.code !== 'INVALID_MANIFEST') throw error;
    // The chart's own error has the right column, and names no helper of ours.
    await how.run(chart.path).catch((own: unknown) => {
      if (!isSlipwayError(own) || !hasExponent(own.message)) throw own;
    });
    throw error;
  });
}

/** A release stores the chart's own templates, whichever were rendered. */
export async function withOwnTemplates(release: HelmRelease, chart: Chart): Promise<HelmRelease> {
  const stored = release.chart.templates ?? [];
  const copy = stored.some(({ name }) => name === HELPERS) ? await copies.get(chart) : undefined;
  if (!copy) return release;
  const templates = stored.flatMap((file) => {
    const original = copy.originals.get(file.name);
    return original ? { ...file, data: original.toString('base64') } : [];
  });
  return { ...release, chart: { ...release.chart, templates } };
}

export async function hasLargeNumbers(chart: Chart): Promise<boolean> {
  const texts = [...chart.values, ...(chart.options.args ?? []), ...(await defaultsOf(chart))];
  return texts.some((text) => largeNumbersIn(text).length > 0);
}

async function defaultsOf(chart: Chart): Promise<string[]> {
  return (await allFilesOf(chart)).flatMap(([name, text]) => (name === 'values.yaml' ? text : []));
}

async function copyOf(chart: Chart, { masking, makeFolder }: RenderHost): Promise<Copy> {
  // The copy is a file, so it gets nothing of a secret.
  const secrets = masking.given.map(String);
  const isOpen = (text: string) => !secrets.some((one) => one.includes(text) || text.includes(one));
  const exact = exactDigits(
    (await defaultsOf(chart)).flatMap(largeNumbersIn),
    [...chart.values, ...(chart.options.args ?? [])].flatMap(largeNumbersIn).filter(isOpen),
  );
  const [replaced, calls] = [replacedFunctions({ exact }), new Set<Call>()];
  const rewrite = (template: string) => rewriteTemplate(template, replaced, calls);
  const pairs = (await actionsForTpl(chart)).filter(isOpen).map((one) => [one, rewrite(one)] as const);
  const actions = new Map(pairs.filter(([action, rewritten]) => action !== rewritten));

  const files: Files = [];
  for await (const { name, content } of filesOf(chart.path))
    files.push(...(name === '' ? await unpack(content) : [[name, content] as const]));
  const edited = await withTemplates(files, rewrite);
  const path = join(makeFolder(), 'chart.tgz');
  const helpers = Buffer.from(helperTemplates(calls, { exact, actions }));
  await writeFile(path, await pack([...edited, [HELPERS, helpers]]), { mode: 0o600 });
  return { path, originals: new Map(files) };
}

/** A value or a file may be printed as it is too, so its actions are replaced only once `tpl` gets them. */
async function actionsForTpl(chart: Chart): Promise<string[]> {
  const values = [...chart.values, ...(await defaultsOf(chart))].filter((text) => text.includes('{{'));
  const others = (await allFilesOf(chart)).filter(([name]) => !/^(templates\/|values\.)/.test(name));
  const texts = [
    ...leavesOf(values.map(leniently)),
    ...others.map(([, text]) => text),
    ...(chart.options.args ?? []),
  ];
  // `toYaml` indents an action of several lines.
  return texts
    .flatMap((text) => (typeof text === 'string' && text.match(ACTION)) || [])
    .filter((one) => !one.includes('\n'));
}

function leniently(values: string): unknown {
  try {
    return parseYaml(values, 'values.yaml');
  } catch {
    // Helm says what is wrong with it.
    return values;
  }
}

async function withTemplates(files: Files, rewrite: (template: string) => string): Promise<Files> {
  const edited: Files = [];
  for (const [name, content] of files) {
    if (SUBCHART.test(name))
      edited.push([name, await pack(await withTemplates(await unpack(content), rewrite))]);
    else edited.push([name, TEMPLATE.test(name) ? Buffer.from(rewrite(content.toString())) : content]);
  }
  return edited;
}

/** In memory, since the names are an archive's and may lead anywhere. */
async function pack(files: Files): Promise<Buffer> {
  const { Header, Pax } = await import('tar');
  const entries = files.flatMap(([name, content]) => {
    if (name === '' || name.endsWith('/')) return [];
    const header = Buffer.alloc(512);
    new Header({ path: 'file', type: 'File', mode: 0o644, size: content.length, mtime: new Date() }).encode(
      header,
    );
    return [
      new Pax({ path: `chart/${name}` }).encode(),
      header,
      content,
      Buffer.alloc(-content.length & 511),
    ];
  });
  return gzipSync(Buffer.concat([...entries, Buffer.alloc(1024)]), { level: 1 });
}
