import { isDeepStrictEqual } from 'node:util';
import type { Awaitable } from '#core';
import {
  parseDocument,
  splitDocuments,
  toObjects,
  toYaml,
  withMetadata,
  type KubeObject,
  type SourcedObject,
} from '#kube';
import type { HelmRelease, StoredHook } from './format.ts';
import { eventsOf, toHook } from './hooks.ts';

interface Document {
  readonly text: string;
  readonly objects: readonly SourcedObject[];
}

/** A hook, and the object in its manifest. */
export interface HookObject extends SourcedObject {
  readonly hook: StoredHook;
}

/** What a chart has rendered, hooks included. */
export interface Rendering {
  readonly objects: readonly KubeObject[];
  readonly notes: string;
}

const parsed = new WeakMap<object, Document[]>();

/** Reads what Helm rendered, and tells which of the chart's files each object came from. */
export function parseRendered(manifest: string, source = 'the chart'): Document[] {
  return splitDocuments(manifest).map(({ text }) => {
    // A file of several documents has the comment on its first only.
    source = /^# Source: (.*)$/m.exec(text)?.[1]?.trim() ?? source;
    const values = parseDocument({ text, line: 1 }, source);
    return { text, objects: values.flatMap((value) => toObjects(withName(value), source)) };
  });
}

/** A release's objects, without its hooks. */
export function objectsOf(release: HelmRelease): SourcedObject[] {
  return documentsOf(release).flatMap(({ objects }) => objects);
}

export function hookObjectsOf(hooks: readonly StoredHook[] = []): HookObject[] {
  return hooks.flatMap((hook) =>
    documentsOf(hook).flatMap(({ objects }) => objects.map((item) => ({ ...item, hook }))),
  );
}

export function renderingOf(release: HelmRelease): Rendering {
  const items = [...objectsOf(release), ...hookObjectsOf(release.hooks)];
  return { objects: items.map(({ object }) => object), notes: release.info.notes ?? '' };
}

/** The release with each object and hook passed through `edit`. One that comes back equal keeps its text. */
export async function editRelease(
  release: HelmRelease,
  edit: (item: SourcedObject) => Awaitable<readonly KubeObject[]>,
): Promise<HelmRelease> {
  const [documents, hooks] = [[] as Document[], [] as StoredHook[]];
  const isKept = async (items: readonly SourcedObject[]) => {
    const edited: SourcedObject[] = [];
    for (const item of items) edited.push(...(await edit(item)).map((object) => ({ ...item, object })));
    if (isDeepStrictEqual(edited, items)) return true;
    for (const item of edited) {
      const text = toYaml(asCreated(item.object));
      if (eventsOf(item.object).length > 0) hooks.push(toHook(item, text));
      else documents.push({ text: `# Source: ${item.source}\n${text}`, objects: [item] });
    }
    return false;
  };
  for (const document of documentsOf(release))
    if (document.text.trim() && (await isKept(document.objects))) documents.push(document);
  for (const hook of release.hooks ?? []) if (await isKept(hookObjectsOf([hook]))) hooks.push(hook);

  const manifest = documents.map(({ text }) => `---\n${text}`).join('');
  const edited = { ...release, manifest, hooks: hooks.length > 0 ? hooks : undefined };
  parsed.set(edited, documents);
  return edited;
}

/** The release with other fields, and with the manifest that has been parsed already. */
export function withFields(
  release: HelmRelease,
  fields: Omit<Partial<HelmRelease>, 'manifest'>,
): HelmRelease {
  const changed = { ...release, ...fields };
  const documents = parsed.get(release);
  if (documents) parsed.set(changed, documents);
  return changed;
}

/** A hook may have only a `generateName`. That stands for its name until the server has given it one. */
export function isUnnamed({ metadata }: KubeObject): boolean {
  return 'generateName' in metadata && metadata.generateName === metadata.name;
}

export function asCreated(object: KubeObject): KubeObject {
  return isUnnamed(object) ? withMetadata(object, { name: undefined }) : object;
}

function documentsOf(holder: HelmRelease | StoredHook): Document[] {
  const source = 'path' in holder ? holder.path : undefined;
  const documents = parsed.get(holder) ?? parseRendered(holder.manifest ?? '', source);
  parsed.set(holder, documents);
  return documents;
}

function withName(value: unknown): unknown {
  const { metadata } = value as { metadata?: { name?: string; generateName?: string } };
  if (!metadata?.generateName || metadata.name) return value;
  return { ...(value as object), metadata: { ...metadata, name: metadata.generateName } };
}
