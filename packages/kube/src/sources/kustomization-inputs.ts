import { realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isPlainObject, leavesOf, toArray } from '#core';
import { parseYaml } from '../manifests/yaml.ts';
import { readYaml } from './read-yaml.ts';

export const KUSTOMIZATION_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** Their entries are files of objects, other kustomizations, or addresses of either. */
export const PART_FIELDS = ['resources', 'bases', 'components'];
/** The same, but their objects configure plugins. An entry may also be such an object as text. */
const PLUGIN_FIELDS = ['generators', 'transformers', 'validators'];

/** The fields, of a kustomization and of a built-in plugin, that name a file. kustomize takes a URL for each. */
const FILE_FIELDS = [
  'crds',
  'configurations',
  'openapi.path',
  'patchesStrategicMerge',
  'path',
  'paths',
  'targetFilePath',
  'patches.path',
  'patchesJson6902.path',
  'replacements.path',
  ...['configMapGenerator.', 'secretGenerator.', ''].flatMap((at) => [`${at}files`, `${at}envs`, `${at}env`]),
];

/** All that kustomize reads to build a folder. */
export interface KustomizationInputs {
  /** A lock file has a digest of these, so their order must stay. */
  readonly files: string[];
  /** The remote ones among its parts and plugins. Each is a file or a Git repository. */
  readonly parts: string[];
  /** Its other remote files, such as patches. */
  readonly urls: string[];
}

/** A kustomization's folder. Where it yields plugins, `user` is the folder in which those look for their files. */
interface Visit {
  readonly folder: string;
  readonly user?: string | undefined;
}

export function isRemoteKustomization(location: string): boolean {
  return /^(git::)?([a-z+]+:\/\/|git@|[a-z][a-z\d-]*@[\w.-]+:|github\.com[/:])/i.test(location);
}

/** The texts in a field such as `patches.path`. Like Go, it ignores the case of a key. */
export function textsAt(value: unknown, field: string): string[] {
  const below = (values: unknown[], key: string) =>
    values
      .filter(isPlainObject)
      .flatMap((one) => Object.entries(one))
      .flatMap(([name, found]) => (name.toLowerCase() === key ? toArray<unknown>(found) : []));
  return field
    .toLowerCase()
    .split('.')
    .reduce(below, [value])
    .filter((one) => typeof one === 'string');
}

export async function inputsOfKustomization(root: string): Promise<KustomizationInputs> {
  const [files, remoteParts, urls] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const visits = new Map<string, Visit>();
  const plan = async (visit: Visit) => {
    const key = JSON.stringify([
      await realPathOf(visit.folder),
      visit.user && (await realPathOf(visit.user)),
    ]);
    if (!visits.has(key)) visits.set(key, visit);
  };
  const noteFiles = async (content: unknown, folder: string) => {
    for (const text of FILE_FIELDS.flatMap((field) => textsAt(content, field)))
      for (const url of /^(?:[^=\s]*=)??(https?:\/\/\S+)$/i.exec(text)?.slice(1) ?? []) urls.add(url);
    // Any text that is the path of a file counts, also as `key=path`. That holds for fields to come, too.
    for (const text of leavesOf(content).filter((leaf) => typeof leaf === 'string'))
      for (const path of new Set([text.replace(/^[^=]*=/, ''), text].map((one) => resolve(folder, one))))
        if (path.startsWith(folder) && (await statOf(path))?.isFile()) files.add(path);
  };
  const follow = async (entry: string, { folder, user }: Visit) => {
    const path = await locate(entry, folder);
    const found = await statOf(path);
    if (!found?.isFile() && (isRemoteKustomization(entry) || /^\S*\?ref=/.test(entry)))
      remoteParts.add(entry);
    else if (found?.isDirectory()) await plan({ folder: path, user });
    else if (user !== undefined)
      for (const plugin of await (found ? documentsIn(path) : documentsOf(entry)))
        await noteFiles(plugin, user);
  };

  await plan({ folder: root });
  for (const visit of visits.values()) {
    const { folder, user } = visit;
    for (const path of KUSTOMIZATION_FILES.map((name) => join(folder, name))) {
      const [content] = await documentsIn(path);
      if (!content) continue;
      files.add(path);
      await noteFiles(content, folder);
      // It may patch a plugin, and so give that a file.
      if (user !== undefined) await noteFiles(content, user);
      const parts = new Set(PART_FIELDS.flatMap((field) => textsAt(content, field)));
      for (const entry of leavesOf(content))
        if (typeof entry === 'string' && parts.has(entry)) await follow(entry, visit);
      for (const entry of PLUGIN_FIELDS.flatMap((field) => textsAt(content, field)))
        await follow(entry, { folder, user: folder });
    }
  }
  return { files: [...files], parts: [...remoteParts], urls: [...urls] };
}

/** In a folder that is a link, ".." leads out of its target. The path keeps its spelling where that is the same place. */
async function locate(entry: string, folder: string): Promise<string> {
  const [written, real] = [resolve(folder, entry), resolve(await realPathOf(folder), entry)];
  return written === real || (await realPathOf(written)) === (await realPathOf(real)) ? written : real;
}

function realPathOf(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}

function statOf(path: string) {
  return stat(path).catch(() => undefined);
}

/** kustomize says what is wrong with a file. */
async function documentsIn(path: string): Promise<unknown[]> {
  const documents = await readYaml(path, '.').catch(() => []);
  return documents.flatMap((one) => (isPlainObject(one) && Array.isArray(one.items) ? one.items : [one]));
}

function documentsOf(text: string): unknown[] {
  try {
    return parseYaml(text, 'a plugin');
  } catch {
    return [];
  }
}
