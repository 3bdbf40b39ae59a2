import type { ObjectMeta } from './object.ts';

/**
 * One of client-node's models as it is on the wire. The models differ: they hold a `Date` for a
 * timestamp, and rename fields such as `from` and `x-kubernetes-list-type`.
 */
export type Wire<Model> = 0 extends 1 & Model
  ? unknown
  : Model extends Date
    ? string
    : Model extends readonly (infer Item)[]
      ? Wire<Item>[]
      : Model extends object
        ? { [Field in keyof Model as WireName<Field>]: Wire<Model[Field]> }
        : Model;

/** A whole object from the server, which always has a kind and a name. */
export type WireObject<Model> = Wire<Omit<Model, 'apiVersion' | 'kind' | 'metadata'>> & {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
};

type WireName<Field> = Field extends `_${infer Name}`
  ? Name
  : Field extends `x_kubernetes_${string}`
    ? Dashed<Field>
    : Field;

type Dashed<Name> = Name extends `${infer Head}_${infer Tail}` ? `${Head}-${Dashed<Tail>}` : Name;
