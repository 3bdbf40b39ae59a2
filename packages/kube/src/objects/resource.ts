import type { ObjectNamed } from './built-in-types.ts';
import type { KindRef, KubeObject } from './object.ts';

/** A kind, or one object of it, together with its type. Make one with `resource<T>()`. */
export interface Resource<T = KubeObject> extends KindRef {
  readonly name?: string;
  readonly namespace?: string;
  /** For the type checker only: it is never set. */
  readonly '~object'?: T;
}

export interface NamedResource<T = KubeObject> extends Resource<T> {
  readonly name: string;
}

/** Names a kind that is not built in, and gives its objects a type. */
export function resource<T = KubeObject>(
  ref: KindRef & { name: string; namespace?: string },
): NamedResource<T>;
export function resource<T = KubeObject>(ref: KindRef & { namespace?: string }): Resource<T>;
export function resource<T>(ref: Resource<T>): Resource<T> {
  return { ...ref };
}

/** A spelling such as `'service/web'` or `'pods'`, or a `resource<T>()`. */
export type ResourceSpec = string | Resource<unknown>;

/** The type of the object that a resource names, such as a Service for `'service/web'`. */
export type ObjectOf<Spec> = Spec extends string
  ? ObjectNamed<Spec>
  : '~object' extends keyof Spec
    ? NonNullable<Spec['~object']>
    : KubeObject;

/** Splits a spec into the kind, in either form, and what it says of the name. */
export function splitSpec(spec: ResourceSpec): { kind: string | KindRef; name?: string; namespace?: string } {
  if (typeof spec !== 'string') {
    return {
      kind: { apiVersion: spec.apiVersion, kind: spec.kind },
      name: spec.name,
      namespace: spec.namespace,
    };
  }
  const slash = spec.indexOf('/');
  return slash < 0 ? { kind: spec } : { kind: spec.slice(0, slash), name: spec.slice(slash + 1) };
}
