import type { StandardSchemaV1 } from '@standard-schema/spec';
import { messageOf } from '../errors.ts';
import { leavesOf } from '../plain-data.ts';
import { pathOf } from '../plan/option-schemas.ts';
import { MASK } from '../secrets/secrets.ts';
import type { InputSpec } from '../step/spec.ts';

export type Verdict = { readonly value: unknown } | { readonly fault: string };

const WRONG_TYPE = /^Invalid type|expected \w+, received \w+/i;

/** Text is tried as it is, and only then as what it spells, so that `3` can be a number and `007` stay a string. */
export async function accept({ schema, secret }: InputSpec, given: unknown): Promise<Verdict> {
  const faults: string[] = [];
  for (const candidate of [given, ...(typeof given === 'string' ? spelledBy(given.trim()) : [])]) {
    try {
      const result = await schema['~standard'].validate(candidate);
      if (!result.issues) return { value: result.value };
      faults.push(result.issues.slice(0, 3).map(describeIssue).join('; '));
    } catch (error) {
      faults.push(messageOf(error));
    }
  }
  const fault = faults.find((one) => !WRONG_TYPE.test(one)) ?? faults[0] ?? '';
  return { fault: secret ? withoutQuoting(given, fault) : fault };
}

function spelledBy(text: string): unknown[] {
  if (/^(true|yes|on)$/i.test(text)) return [true];
  if (/^(false|no|off)$/i.test(text)) return [false];
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) {
    const number = Number(text);
    // A whole number that a double cannot hold would silently become another.
    if (/^[-+]?\d+$/.test(text) && !Number.isSafeInteger(number)) return [BigInt(text)];
    return /^[01]$/.test(text) ? [number, number === 1] : [number];
  }
  try {
    return /^([[{]|null$)/.test(text) ? [JSON.parse(text)] : [];
  } catch {
    return [];
  }
}

function describeIssue(issue: StandardSchemaV1.Issue): string {
  return issue.path?.length ? `${pathOf(issue).join('.')}: ${issue.message}` : issue.message;
}

/** Some libraries quote what they received, and a secret that is refused may be too short to be scrubbed later. */
function withoutQuoting(secret: unknown, message: string): string {
  const quoted = leavesOf(secret).flatMap((leaf) => [`"${String(leaf)}"`, `received ${String(leaf)}`]);
  return quoted.reduce(
    (text, form) => text.replaceAll(form, form.startsWith('"') ? MASK : `received ${MASK}`),
    message,
  );
}

/** A value that was traced is what the schema has made, and must come out of it the same again. */
export async function survivesSchema(spec: InputSpec, value: unknown): Promise<boolean> {
  const verdict = await accept(spec, value);
  return 'value' in verdict && String(verdict.value) === String(value);
}
