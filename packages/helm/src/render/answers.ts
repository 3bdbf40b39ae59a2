import { isPlainObject } from '#core';
import { groupKind, isSecret, withEncodedData, type KubeObject } from '#kube';

/** What the API server says to one request. */
export interface Answer {
  readonly status: number;
  readonly body: unknown;
}

/** What a request for an object or for a list is about. */
export interface Subject {
  /** The path of its API group and version. */
  readonly base: string;
  readonly apiVersion: string;
  readonly namespace: string | undefined;
  readonly resource: string;
  readonly name: string | undefined;
}

/** How objects differ from those in the cluster. */
export interface ObjectEdits {
  /** These take the place of their namesakes. */
  readonly planned?: readonly KubeObject[] | undefined;
  /** The identities of those that are missing. */
  readonly hidden?: readonly string[] | undefined;
}

const SUBJECT = /^(\/api\/(v1)|\/apis\/([^/]+\/[^/]+))\/(?:namespaces\/([^/]+)\/)?([^/?]+)(?:\/([^/?]+))?$/;

/** Nothing, for discovery. */
export function subjectOf(path: string): Subject | undefined {
  const [, base, core, grouped, namespace, resource = '', name] = SUBJECT.exec(path) ?? [];
  if (base === undefined) return undefined;
  return {
    base,
    apiVersion: core ?? grouped ?? '',
    namespace,
    resource,
    name: name && decodeURIComponent(name),
  };
}

/** `discovery` is the answer for the subject's group and version. */
export function kindOf({ resource }: Subject, discovery: Answer | undefined): string | undefined {
  const { resources } = (discovery?.body ?? {}) as { resources?: { name: string; kind: string }[] };
  return resources?.find(({ name }) => name === resource)?.kind;
}

export function identityOf({ apiVersion, kind, metadata }: KubeObject): string {
  return `${groupKind({ apiVersion, kind })}/${metadata.namespace ?? ''}/${metadata.name}`;
}

/** Whether a request is for that object, or for a list that would have it. */
export function isAbout(subject: Subject, kind: string | undefined, object: KubeObject): boolean {
  const { apiVersion, namespace = object.metadata.namespace, name = object.metadata.name } = subject;
  return identityOf({ apiVersion, kind: kind ?? '', metadata: { namespace, name } }) === identityOf(object);
}

/** The one object of an answer, or the items of its list, each with its kind. */
export function objectsIn({ status, body }: Answer, { apiVersion, name }: Subject): KubeObject[] {
  if (status !== 200 || !isPlainObject(body)) return [];
  if (name !== undefined) return [body as KubeObject];
  const kind = String(body.kind).replace(/List$/, '');
  return ((body.items ?? []) as KubeObject[]).map((item) => ({ ...item, apiVersion, kind }));
}

/** The answer as it would be after these edits. */
export function withEdits(
  answer: Answer,
  subject: Subject,
  kind: string,
  { planned = [], hidden = [] }: ObjectEdits,
): Answer {
  const added = planned.filter((object) => isAbout(subject, kind, object));
  const present = objectsIn(answer, subject);
  const all = new Map(
    [...present, ...added.map((one) => (isSecret(one) ? withEncodedData(one) : one))].map((one) => [
      identityOf(one),
      one,
    ]),
  );
  const missing = hidden.filter((identity) => all.delete(identity));
  if (added.length === 0 && missing.length === 0) return answer;
  const items = [...all].toSorted(([a], [b]) => (a < b ? -1 : 1)).map(([, object]) => object);
  if (subject.name === undefined)
    return {
      status: 200,
      body: { apiVersion: subject.apiVersion, kind: `${kind}List`, metadata: {}, items },
    };
  return items[0] ? { status: 200, body: items[0] } : refusal(404, 'not found', 'NotFound');
}

export function refusal(code: number, message: string, reason?: string): Answer {
  return {
    status: code,
    body: { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message, reason },
  };
}
