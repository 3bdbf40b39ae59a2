import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import { installableTool, SlipwayError, type ExecResult, type Tool } from '#core';
import { readText } from '../manifests/read-text.ts';
import { assertSeparated, splitDocuments } from '../manifests/yaml.ts';
import {
  inputsOfKustomization,
  isRemoteKustomization,
  KUSTOMIZATION_FILES,
  PART_FIELDS,
  textsAt,
} from './kustomization-inputs.ts';
import { assertMayLogIn, credentialsIn, splitLogin } from './logins.ts';
import { readYaml } from './read-yaml.ts';
import type { KustomizationSource } from './source.ts';

/** A file of manifests that holds none. */
export interface EmptyFile {
  /** Within its folder, as an object's `file`. */
  readonly file: string;
  readonly label: string;
}

/** The local resources of a kustomization that hold nothing. kustomize passes over those in silence. */
export async function emptyResourcesOf(location: string, cwd: string): Promise<EmptyFile[]> {
  const empty: EmptyFile[] = [];
  for (const label of await resourcesOf(location, cwd)) {
    // kustomize has accepted these files, so one that cannot be read here is at least not empty.
    if ((await readYaml(label, cwd).catch(() => [{}])).length === 0) empty.push({ file: label, label });
  }
  return empty;
}

/** Refuses a login that kustomize would give away, and objects that are written as one, whose file it does not name. */
export async function checkKustomization(location: string, cwd: string): Promise<void> {
  if (isRemoteKustomization(location) && credentialsIn(location).length > 0)
    throw new SlipwayError('INVALID_OPTION', 'option "kustomize" holds a secret, which would show in argv.');
  const { parts, urls } = isRemoteKustomization(location)
    ? { parts: [location], urls: [] }
    : await inputsOfKustomization(resolve(cwd, location));
  for (const address of [...parts, ...urls]) assertMayLogIn(address);
  for (const part of parts)
    if (splitLogin(part).login && !/\.(ya?ml|json)(\?|$)/i.test(part))
      throw new SlipwayError(
        'INVALID_OPTION',
        `the kustomization ${location} names a repository with a login, which would show in git's argv. Use a credential helper of git's.`,
      );
  for (const resource of await resourcesOf(location, cwd)) {
    const text = await readText(resolve(cwd, resource), resource).catch(() => '');
    for (const document of splitDocuments(text)) assertSeparated(document, resource);
  }
}

/** The files and the remote addresses that a kustomization lists, at any depth. */
async function resourcesOf(label: string, cwd: string, seen = new Set<string>()): Promise<string[]> {
  const path = resolve(cwd, label);
  if (isRemoteKustomization(label) || !(await stat(path).catch(() => undefined))?.isDirectory())
    return [label];
  if (seen.has(path)) return [];
  seen.add(path);
  const found: string[] = [];
  for (const name of KUSTOMIZATION_FILES) {
    const [content] = await readYaml(join(label, name), cwd).catch(() => []);
    for (const entry of PART_FIELDS.flatMap((field) => textsAt(content, field))) {
      const isWhole = isAbsolute(entry) || isRemoteKustomization(entry);
      found.push(...(await resourcesOf(isWhole ? entry : join(label, entry), cwd, seen)));
    }
  }
  return found;
}

/** The files on this machine that a kustomization is made from, and the source to fetch if it has remote parts. */
export async function surveyKustomization(
  location: string,
  cwd: string,
): Promise<{ files: string[]; remote: KustomizationSource | undefined }> {
  if (isRemoteKustomization(location)) return { files: [], remote: { type: 'kustomization', location } };
  const { files, parts, urls } = await inputsOfKustomization(resolve(cwd, location));
  if (parts.length + urls.length === 0) return { files, remote: undefined };
  const hash = createHash('sha256');
  for (const file of files) hash.update(await readFile(file)).update('\0');
  return { files, remote: { type: 'kustomization', location, local: hash.digest('hex').slice(0, 16) } };
}

export interface Kustomizing {
  readonly cwd: string;
  exec(tool: Tool, args: readonly string[]): Promise<ExecResult>;
}

export async function buildKustomization(
  location: string,
  context: Kustomizing,
): Promise<{ text: string; warnings: string[] }> {
  await checkKustomization(location, context.cwd);
  const target = isRemoteKustomization(location) ? location : resolve(context.cwd, location);
  const { stdout, stderr } = await context.exec(installableTool('kubectl'), ['kustomize', '--', target]);
  return {
    text: stdout,
    warnings: [...stderr.matchAll(/(?<=^# Warning: ).+/gm)].map(([warning]) => `kustomize: ${warning}`),
  };
}
