import type { StandardSchemaV1 } from '@standard-schema/spec';
import * as v from 'valibot';
import { isOutput } from '../output/output.ts';
import { isPlainObject, leavesOf } from '../plain-data.ts';
import type { OptionSchemas } from '../step/definition.ts';
import { didYouMean } from '../text/near-names.ts';
import { describeValue } from '../text/phrases.ts';
import { isDuration } from '../time/duration.ts';

/** A schema whose complaint says in words what was expected, and what came. */
export function required(expected: string, schema: v.GenericSchema): StandardSchemaV1 {
  return schemaFrom((value) => {
    const [issue] = v.safeParse(schema, value, { abortEarly: true }).issues ?? [];
    return issue && `must be ${expected}, but ${describeFault(issue)}`;
  });
}

export function schemaFrom(
  findFault: (value: unknown) => string | undefined | Promise<string | undefined>,
): StandardSchemaV1 {
  const validate = (value: unknown) => {
    const toResult = (message: string | undefined): StandardSchemaV1.Result<unknown> =>
      message === undefined ? { value } : { issues: [{ message }] };
    const fault = findFault(value);
    return fault instanceof Promise ? fault.then(toResult) : toResult(fault);
  };
  return { '~standard': { version: 1, vendor: 'slipway', validate } };
}

export function optional(expected: string, schema: v.GenericSchema): StandardSchemaV1 {
  return required(expected, v.optional(schema));
}

export const nonEmptyString = v.pipe(v.string(), v.nonEmpty());
export const plainObject = v.custom(isPlainObject);
export const wholeNumber = (least: number): v.GenericSchema =>
  v.pipe(v.number(), v.integer(), v.minValue(least));
export const oneOrMany = (item: v.GenericSchema): v.GenericSchema =>
  v.lazy((value) => (Array.isArray(value) ? v.array(item) : item));

export const booleanOption = optional('true or false', v.boolean());
export const stringOption = optional('a string that is not empty', nonEmptyString);
export const functionOption = optional('a function', v.function());
export const durationOption = optional(
  'a duration such as "30s" or "1m30s", or milliseconds, up to 24 days',
  v.custom(isDuration),
);
export const timeoutOption = optional(
  'a duration above zero, such as "30s" or "1m30s", or milliseconds, up to 24 days',
  v.custom((value) => isDuration(value) && /[1-9]/.test(String(value))),
);
export const giveUpOption = optional(
  'a duration, or false',
  v.custom((value) => value === false || isDuration(value)),
);
export const namespaceOption = optional(
  'a name of up to 63 lower-case letters, digits and "-"',
  v.pipe(v.string(), v.regex(/^[a-z\d]([-a-z\d]{0,61}[a-z\d])?$/)),
);

/** Steps, alone or in lists and objects. A stray value is named, since it is often a forgotten `return`. */
export const stepsOption = schemaFrom((value) => {
  const strays = value === undefined ? [] : leavesOf(value, (leaf) => !isOutput(leaf));
  if (strays.length === 0) return undefined;
  const advice =
    strays[0] === undefined
      ? ". A group's function must return its steps"
      : strays[0] === false
        ? '. Gate a step with "when"'
        : '';
  return `must hold only steps, but holds ${describeValue(strays[0])}${advice}`;
});

export const ID_PATTERN = /^[\w.-]+$/;

export function findUnknownOptions(options: object, names: readonly string[]): string[] {
  return Object.keys(options)
    .filter((name) => !names.includes(name))
    .map(
      (name) => `unknown option "${name}".${didYouMean(name, names) || ` It takes: ${names.join(', ')}.`}`,
    );
}

/** Checks each option against its schema, apart from those that `isDeferred` puts off. */
export async function findInvalidOptions(
  options: Readonly<Record<string, unknown>>,
  schemas: OptionSchemas,
  isDeferred: (name: string) => boolean = () => false,
): Promise<string[]> {
  const problems: string[] = [];
  for (const [name, { '~standard': standard }] of Object.entries(schemas)) {
    if (isDeferred(name)) continue;
    const checking = standard.validate(options[name]);
    const [issue] = (checking instanceof Promise ? await checking : checking).issues ?? [];
    if (!issue) continue;
    // Our own complaints go on from the option's name, while a library's are whole sentences.
    const joint = standard.vendor === 'slipway' ? ' ' : ': ';
    problems.push(`option "${[name, ...pathOf(issue)].join('.')}"${joint}${issue.message}.`);
  }
  return problems;
}

export function pathOf({ path = [] }: StandardSchemaV1.Issue): string[] {
  return path.map((part) => String(typeof part === 'object' ? part.key : part));
}

function describeFault(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue);
  if (issue.expected === 'never') return `has the unknown field "${path}"`;
  const subject = path === null ? '' : `"${path}" `;
  if (issue.input === undefined) return `${subject}is missing`;
  // A mistyped password is still a password.
  if (path?.endsWith('password')) return `${subject}is of type ${typeof issue.input}`;
  return `${subject}is ${isOutput(issue.input) ? 'an output' : describeValue(issue.input)}`;
}
