import { readdir, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { SlipwayError, toArray } from '#core';
import { withoutDuplicates } from '../manifests/duplicates.ts';
import { parseSourced, toObjects, type SourcedObject } from '../manifests/parse.ts';
import { fileError, readText } from '../manifests/read-text.ts';
import type { Variables } from '../manifests/variables.ts';
import type { Manifest } from '../objects/object.ts';
import { downloadText } from './download.ts';
import { describeUrl, isUrl } from './http.ts';
import {
  buildKustomization,
  checkKustomization,
  emptyResourcesOf,
  surveyKustomization,
  type EmptyFile,
  type Kustomizing,
} from './kustomization.ts';
import { isRemoteKustomization } from './kustomization-inputs.ts';
import { checkLogins, pathsIn, sourcesAt, type Locations } from './locations.ts';
import type { Fetching, Source } from './source.ts';

/** Where objects come from. They are read in this order. */
export interface ManifestSources {
  /** Files, folders, URLs and `{ url, sha256 }`. A folder gives its `.yaml`, `.yml` and `.json` files, in order of name. */
  from?: Locations;
  /** Also read the folders inside a folder of `from`. */
  recursive?: boolean;
  /** A folder or URL for `kubectl kustomize`. */
  kustomize?: string;
  /** Manifests as text. */
  yaml?: string | readonly string[];
  objects?: readonly Manifest[];
  /** Values for `$NAME` and `${NAME}` in manifests. Any other `$` stays as it is. */
  variables?: Variables;
}

/** What reading takes of its caller. */
export type SourceReader = Kustomizing & Fetching;

const AS_KUSTOMIZATION = 'is a kustomization. Give it as the option "kustomize"';
const NOT_MANIFESTS: Readonly<Record<string, string>> = {
  'Chart.yaml': 'is a chart. Install it with helmChart',
  'kustomization.yaml': AS_KUSTOMIZATION,
  'kustomization.yml': AS_KUSTOMIZATION,
};

export async function readSources(
  options: ManifestSources,
  context: SourceReader,
): Promise<{ objects: SourcedObject[]; emptyFiles: EmptyFile[]; warnings: string[] }> {
  const [emptyFiles, warnings] = [[] as EmptyFile[], [] as string[]];
  const reads = toArray(options.from).map(async (location) =>
    isUrl(location)
      ? parseSource(await downloadText(location, context), describeUrl(location), options)
      : readPath(location, options, context.cwd, emptyFiles),
  );
  const building =
    options.kustomize === undefined
      ? []
      : kustomize(options.kustomize, options, context, { emptyFiles, warnings });
  const [built, ...read] = await Promise.all([building, ...reads]);
  // Only a kustomization does not say which file an object came from. An empty name says that it was none.
  const hasFiles = options.from !== undefined || options.kustomize !== undefined;
  const withFile = (item: SourcedObject) => (hasFiles ? { file: '', ...item } : item);
  return {
    objects: [...read.flat().map(withFile), ...built, ...readInline(options).map(withFile)],
    emptyFiles,
    warnings,
  };
}

/**
 * For a step's `validate`: throws for a fault in these sources, as far as that shows with no network and no tool.
 * Two objects of one name are a fault, unless a `transform` is to come.
 */
export async function checkManifests(
  sources: ManifestSources,
  { cwd, hasTransform = false }: { readonly cwd: string; readonly hasTransform?: boolean },
): Promise<void> {
  const { kustomize: folder } = sources;
  if (folder !== undefined && !isRemoteKustomization(folder)) await statOf(folder, cwd);
  if (folder !== undefined) await checkKustomization(folder, cwd);
  checkLogins(sources.from);
  const read = await Promise.all(pathsIn(sources.from).map((path) => readPath(path, sources, cwd)));
  const objects = [...read.flat(), ...readInline(sources)];
  if (!hasTransform) withoutDuplicates(objects, '');
}

/** For a step's `sources`: the files, URLs and kustomizations that these manifests come from. */
export async function sourcesOfManifests(
  { from, recursive, kustomize: location }: ManifestSources,
  cwd: string,
): Promise<Source[]> {
  const sources: Source[] = [];
  for (const source of sourcesAt(from)) {
    const names =
      source.type === 'file' &&
      (await readdir(resolve(cwd, source.path), { recursive }).catch(() => undefined));
    if (source.type !== 'file' || !names) sources.push(source);
    else sources.push(...sourcesAt(names.filter(isManifestName).map((name) => join(source.path, name))));
  }
  if (location === undefined) return sources;
  const { files, remote } = await surveyKustomization(location, cwd);
  return [
    ...sources,
    ...(remote ? [remote] : []),
    ...sourcesAt(remote || files.length > 0 ? files : location),
  ];
}

function readInline({ yaml, objects = [], variables }: ManifestSources): SourcedObject[] {
  return [
    ...toArray(yaml).flatMap((text, index) =>
      parseSource(text, Array.isArray(yaml) ? `yaml[${index}]` : 'yaml', { variables }),
    ),
    // Through JSON, as on the wire: class instances become plain, and undefined fields go.
    ...objects.flatMap((object, index) => toObjects(JSON.parse(JSON.stringify(object)), `objects[${index}]`)),
  ];
}

async function readPath(
  label: string,
  { recursive, variables }: ManifestSources,
  cwd: string,
  emptyFiles: EmptyFile[] = [],
): Promise<SourcedObject[]> {
  const path = resolve(cwd, label);
  if (!(await statOf(label, cwd)).isDirectory())
    return parseSource(await readText(path, label), label, { variables });

  const names = await readdir(path, { recursive });
  const instead = names.map((name) => NOT_MANIFESTS[name]).find(Boolean);
  if (instead) throw new SlipwayError('INVALID_OPTION', `"${label}" ${instead}.`);

  const objects: SourcedObject[][] = [];
  for (const name of names.filter(isManifestName).toSorted()) {
    const [file, fileLabel] = [join(path, name), join(label, name)];
    if (!(await statOf(fileLabel, cwd)).isFile()) continue;
    const items = parseSourced(await readText(file, fileLabel), fileLabel, variables);
    const portable = name.replaceAll(sep, '/');
    if (items.length === 0) emptyFiles.push({ file: portable, label: fileLabel });
    objects.push(items.map((item) => ({ ...item, file: portable })));
  }
  return nonEmpty(objects.flat(), label);
}

async function kustomize(
  location: string,
  options: ManifestSources,
  context: SourceReader,
  { emptyFiles, warnings }: { emptyFiles: EmptyFile[]; warnings: string[] },
): Promise<SourcedObject[]> {
  const { remote } = await surveyKustomization(location, context.cwd);
  const built = remote
    ? { text: String(await context.fetch(remote)), warnings: [] }
    : await buildKustomization(location, context);
  warnings.push(...built.warnings);
  if (!isRemoteKustomization(location)) emptyFiles.push(...(await emptyResourcesOf(location, context.cwd)));
  return parseSource(built.text, `kustomize ${isUrl(location) ? describeUrl(location) : location}`, options);
}

/** Hidden files are an editor's, or the `..data` of a mounted ConfigMap. */
function isManifestName(path: string): boolean {
  return /\.(ya?ml|json)$/i.test(path) && !/(^|[/\\])\./.test(path);
}

function statOf(label: string, cwd: string) {
  const path = resolve(cwd, label);
  return stat(path).catch((error: unknown) => {
    const { code, message } = fileError(error, path, label);
    throw new SlipwayError(
      code,
      label.includes('*') ? `${message} Patterns are not expanded: name the folder.` : message,
    );
  });
}

function parseSource(text: string, source: string, { variables }: ManifestSources): SourcedObject[] {
  return nonEmpty(parseSourced(text, source, variables), source);
}

function nonEmpty(objects: SourcedObject[], source: string): SourcedObject[] {
  if (objects.length > 0) return objects;
  throw new SlipwayError('INVALID_MANIFEST', `${source} holds no objects.`);
}
