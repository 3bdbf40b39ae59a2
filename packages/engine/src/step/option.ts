import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { GenericSchema } from 'valibot';
import { booleanOption, durationOption, functionOption, optional, required, stringOption } from '#core';

/** Schemas for a step's `options`, whose errors read as the built-in ones do: "must be true or false, but is 1". */
export const option: {
  /** Gives a valibot schema the words for what it expects, such as `'a port'`. */
  required(this: void, expected: string, schema: GenericSchema): StandardSchemaV1;
  optional(this: void, expected: string, schema: GenericSchema): StandardSchemaV1;
  /** These four are optional. */
  readonly string: StandardSchemaV1;
  readonly boolean: StandardSchemaV1;
  readonly function: StandardSchemaV1;
  readonly duration: StandardSchemaV1;
} = {
  required,
  optional,
  string: stringOption,
  boolean: booleanOption,
  function: functionOption,
  duration: durationOption,
};
