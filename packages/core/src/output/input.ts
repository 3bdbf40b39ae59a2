import type { Output } from './output.ts';

type Opaque = ((...args: never[]) => unknown) | Date | RegExp | URL | Uint8Array | Output<unknown>;

/** A `T` in which any part, at any depth, may be an output. */
export type Input<T> = Output<T> | InputParts<T>;

type InputParts<T> = T extends Opaque
  ? T
  : T extends readonly (infer Item)[]
    ? readonly Input<Item>[]
    : T extends object
      ? Inputs<T>
      : T;

/** An object whose every property is an `Input`. */
export type Inputs<T> = { [Key in keyof T]: Input<T[Key]> };

/** `T` with each output in it replaced by its value. */
export type Resolved<T> =
  T extends Output<infer Value>
    ? Value
    : T extends Opaque
      ? T
      : T extends object
        ? { -readonly [Key in keyof T]: Resolved<T[Key]> }
        : T;
