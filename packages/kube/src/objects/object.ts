/** The `metadata` of an object. */
export interface ObjectMeta {
  name: string;
  namespace?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  finalizers?: string[];
  ownerReferences?: { apiVersion: string; kind: string; name: string; uid: string; controller?: boolean }[];
  managedFields?: {
    manager?: string;
    operation?: string;
    subresource?: string;
    time?: string;
    fieldsV1?: object;
  }[];
}

/** Any object, as the plain JSON that travels on the wire. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
  spec?: Record<string, unknown>;
  status?: Record<string, unknown>;
  [field: string]: unknown;
}

/** An object to send. Anything of this shape will do, including a type of your own. */
export type Manifest =
  | KubeObject
  | { readonly apiVersion: string; readonly kind: string; readonly metadata: { readonly name: string } };

export interface KindRef {
  readonly apiVersion: string;
  readonly kind: string;
}

/** Names one object. An object of a cluster-scoped kind has no `namespace`. */
export interface ObjectRef extends KindRef {
  readonly name: string;
  readonly namespace?: string;
}

/** A kind that the server serves. */
export interface ApiResource extends KindRef {
  readonly plural: string;
  readonly namespaced: boolean;
}

/** A kind that the server has, but not in this version. */
export interface UnservedKind extends KindRef {
  /** The API versions that have it, the preferred one first. */
  readonly servedIn: readonly [string, ...string[]];
}

type Identified = KindRef & { readonly metadata: Pick<ObjectMeta, 'name' | 'namespace'> };

/** The reference to an object: its `apiVersion`, kind, name and namespace. */
export function refOf({ apiVersion, kind, metadata: { name, namespace } }: Identified): ObjectRef {
  return { apiVersion, kind, name, ...(namespace && { namespace }) };
}

export function groupOf(apiVersion: string): string {
  return apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

/** `Deployment.apps`, or `Service` in the core group. */
export function groupKind({ apiVersion, kind }: KindRef): string {
  const group = groupOf(apiVersion);
  return group ? `${kind}.${group}` : kind;
}

/** The same for every version of one object. */
export function keyOf(ref: ObjectRef): string {
  return `${groupKind(ref)}/${ref.namespace ?? ''}/${ref.name}`;
}

/** `Deployment/shop/web`, as messages name an object. */
export function describeRef({ kind, namespace, name }: Omit<ObjectRef, 'apiVersion'>): string {
  return [kind, namespace, name].filter(Boolean).join('/');
}

export function describeObject(object: Identified): string {
  return describeRef(refOf(object));
}

export function isCrd(ref: KindRef): boolean {
  return groupKind(ref) === 'CustomResourceDefinition.apiextensions.k8s.io';
}

/** A Job that the cluster removes once it has finished. */
export function isExpiringJob(object: KubeObject): boolean {
  return groupKind(object) === 'Job.batch' && object.spec?.ttlSecondsAfterFinished !== undefined;
}

export function withMetadata(object: KubeObject, metadata: Partial<KubeObject['metadata']>): KubeObject {
  return { ...object, metadata: { ...object.metadata, ...metadata } };
}

export function withAnnotations(
  object: KubeObject,
  annotations: Readonly<Record<string, string>>,
): KubeObject {
  return withMetadata(object, { annotations: { ...object.metadata.annotations, ...annotations } });
}

/** On a Job or a pod of a step that runs only now and then: the occasion that it has run for. */
export const OCCASION = 'slipway/occasion';
