import { types } from 'node:util';
import * as v from 'valibot';
import { isOutput } from '../output/output.ts';
import { isPlainObject } from '../plain-data.ts';
import type { OptionSchemas } from '../step/definition.ts';
import { describeValue } from '../text/phrases.ts';
import {
  findUnknownOptions,
  nonEmptyString,
  optional,
  required,
  schemaFrom,
  stringOption,
} from './option-schemas.ts';

const SHARED = {
  rank: optional('a number', v.pipe(v.number(), v.finite())),
  certainty: optional('"certain" or "likely"', v.picklist(['certain', 'likely'])),
};

const WITH_LOG = {
  log: required('a regular expression', v.custom(types.isRegExp)),
  summary: required('a text', nonEmptyString),
  hint: required('a text', nonEmptyString),
  cause: stringOption,
  container: stringOption,
  outlook: optional('"hopeless", "may-heal" or "slow"', v.picklist(['hopeless', 'may-heal', 'slow'])),
  ...SHARED,
};

const WITH_FIND = {
  on: required('"container", "pod" or "object"', v.picklist(['container', 'pod', 'object'])),
  find: required('a function', v.function()),
  ...SHARED,
};

export const diagnosesOption = schemaFrom(findFaultInDiagnoses);

/** What is wrong with a list of rules for the diagnosis, to follow the name of its option. */
export function findFaultInDiagnoses(rules: unknown): string | undefined {
  if (rules === undefined) return undefined;
  if (!Array.isArray(rules)) return `must be a list of rules, but is ${describe(rules)}`;
  for (const [index, rule] of rules.entries()) {
    const fault = findFault(rule);
    if (fault) return `has a bad rule at index ${index}: ${fault.replace(/\.$/, '')}`;
  }
  return undefined;
}

function findFault(rule: unknown): string | undefined {
  if (!isPlainObject(rule))
    return `it must be { log, summary, hint } or { on, find }, but is ${describe(rule)}`;
  const isPattern = !('find' in rule || 'on' in rule);
  const schemas: OptionSchemas = isPattern ? WITH_LOG : WITH_FIND;
  const [unknown] = findUnknownOptions(rule, Object.keys(schemas));
  if (unknown) return unknown;
  for (const [name, { '~standard': schema }] of Object.entries(schemas)) {
    const result = schema.validate(rule[name]);
    const [issue] = ('issues' in result && result.issues) || [];
    if (issue) return `"${name}" ${issue.message}`;
  }
  if (rule.certainty === 'likely' && rule.outlook === 'hopeless')
    return 'what is only "likely" cannot be "hopeless"';
  return isPattern
    ? findStrayGroup(rule.log as RegExp, `${String(rule.summary)} ${String(rule.hint)}`)
    : undefined;
}

function findStrayGroup({ source, flags }: RegExp, text: string): string | undefined {
  // With an empty alternative the pattern matches anything, and so shows its groups.
  const groups = (new RegExp(`${source}|`, flags).exec('')?.length ?? 1) - 1;
  const [stray] = [...text.matchAll(/\$([$1-9])/g)].find(([, digit]) => Number(digit) > groups) ?? [];
  return stray && `it uses ${stray}, and "log" has no such group. Write $$ for a dollar sign`;
}

function describe(value: unknown): string {
  return isOutput(value) ? 'an output' : describeValue(value);
}
