import * as v from 'valibot';
import { option } from 'slipway/define';
import { nonEmptyString } from './schemas.ts';

const ignoredField = v.lazy((value) =>
  typeof value === 'string'
    ? nonEmptyString
    : v.strictObject({
        path: nonEmptyString,
        kind: v.optional(nonEmptyString),
        name: v.optional(nonEmptyString),
      }),
);

export const OBJECT_POLICY_SCHEMAS = {
  force: option.boolean,
  adopt: option.boolean,
  recreate: option.boolean,
  ignoreFields: option.optional(
    'a list of paths such as "spec.replicas", or of { path, kind, name }',
    v.array(ignoredField),
  ),
  transform: option.function,
  restartOn: option.optional(
    'a list of steps or outputs, or false',
    v.union([v.array(v.unknown()), v.literal(false)]),
  ),
  variables: option.optional(
    'an object of strings, numbers and booleans, by names of letters, digits and "_"',
    v.record(
      v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/)),
      v.union([v.string(), v.pipe(v.number(), v.finite()), v.boolean()]),
    ),
  ),
};
