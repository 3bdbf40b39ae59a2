import { findBuiltInKind, isBuiltInNamespaced } from '../../objects/built-in-kinds.ts';
import type { ObjectRef } from '../../objects/object.ts';
import { commandOf } from '../case/containers.ts';
import type { Subjects } from '../case/rule.ts';

// What a line says that its program has asked of the API server. The words are the server's, or client-go's.

const NO_MATCH = /no matches for kind \W*(\w+)\W+in (?:version|group) \W*([\w.-]+(?:\/v\w+)?)/;
const NO_RESOURCE = /could not find the requested resource/;
const API_VERSION = /(?<![\w.-])[a-z\d-]+(?:\.[a-z\d-]+)+\/v\d\w*(?![\w/])/;
const GO_TYPE = /\*(v\d\w*)\.([A-Z]\w+)/;
const NOT_FOUND = /\b([a-z]+s(?:\.[a-z\d.]+)?) \\?["']([a-z\d][a-z\d.-]*)\\?["'] not found/;
const NAMESPACE_FLAG = /(--?[\w.-]*namespace)[= ]["']?([a-z\d][a-z\d-]*)(?![\w,])/gi;

export interface NamedKind {
  readonly kind: string;
  /** With its group, where the line has that. */
  readonly version: string | undefined;
}

/** The kind that the server has said it does not serve. */
export function unservedIn(line: string): NamedKind | undefined {
  const [, kind, version] = NO_MATCH.exec(line) ?? [];
  if (kind) return { kind, version };
  if (!NO_RESOURCE.test(line)) return undefined;
  const named = kindIn(line);
  if (named) return named;
  const resource = /requested resource \(\w+ ([a-z\d]+\.[a-z\d.-]+)/.exec(line)?.[1];
  if (resource) return { kind: resource, version: undefined };
  const [api] = API_VERSION.exec(line) ?? [];
  return api ? { kind: 'resources', version: api } : undefined;
}

export function kindIn(line: string): NamedKind | undefined {
  const [, version, kind] = GO_TYPE.exec(line) ?? [];
  return kind ? { kind, version } : undefined;
}

/** An informer keeps the server's refusal to itself, and its program sees only that the cache stays empty. */
export function isUnsynced(line: string): boolean {
  return (
    /\b(caches?|informers?)\b.*\b(sync|fill)|\b(sync|fill)\w*.*(\bcaches?\b|\binformers?\b|\*v\d)/i.test(
      line,
    ) && /timed? ?out|deadline|g[ai]ve up|did not|fail|unable|(could|can) ?not/i.test(line)
  );
}

/** The object that the server has not found, and the setting that sends the program to another namespace for it. */
export function soughtIn({ pod, container, line }: Subjects['line']) {
  const [, resource = '', name] = NOT_FOUND.exec(line) ?? [];
  const kind = findBuiltInKind(resource);
  if (!kind || !name) return undefined;
  if (!isBuiltInNamespaced(kind)) return { ref: { ...kind, name } satisfies ObjectRef, setting: undefined };
  const settings = [
    ...[...commandOf(container.spec).matchAll(NAMESPACE_FLAG)].map(([, key = '', value]) => ({ key, value })),
    ...(container.spec.env ?? []).flatMap(({ name: key, value }) =>
      key.endsWith('NAMESPACE') && /^[a-z\d-]+$/.test(value ?? '') ? { key, value } : [],
    ),
  ];
  const ofKind = settings.filter(({ key }) => key.toLowerCase().includes(kind.kind.toLowerCase()));
  const [{ key, value: namespace = pod.metadata.namespace } = {}, ...others] =
    ofKind.length > 0 ? ofKind : settings;
  // With several, there is no telling where it has looked.
  if (others.some(({ value }) => value !== namespace)) return undefined;
  const ref: ObjectRef = { ...kind, name, namespace };
  return { ref, setting: namespace === pod.metadata.namespace ? undefined : key };
}
