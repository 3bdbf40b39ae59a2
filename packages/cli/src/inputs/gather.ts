import { resolve } from 'node:path';
import type { Command } from 'commander';
import { describeValue, findTool, isPlainObject, leavesOf, messageOf, sensitive, SlipwayError } from '#core';
import { Allowance, asSopsFile, decryptSops, isEncrypted, parseLeavingText, readText } from '#kube';
import type { Question, RunOptions } from '#sdk';
import { oneLine } from '../reporters/printable.ts';
import { ask, canAsk } from '../terminal/ask.ts';
import { parseDotEnv } from './dot-env.ts';

export interface InputFlags {
  readonly input?: readonly string[];
  readonly inputs?: readonly string[];
  readonly preset?: string;
  readonly resetInput?: readonly string[];
}

const LARGEST_FILE_BYTES = 4 * 2 ** 20;

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function withInputFlags(command: Command): Command {
  return command
    .option('--input <name=value>', 'the value of an input (repeatable)', collect)
    .option(
      '--inputs <file>',
      'values of inputs, as JSON, YAML or .env, with SOPS or not (repeatable)',
      collect,
    )
    .option('--preset <name>', "one of the plan's sets of inputs")
    .option(
      '--reset-input <name>',
      'forget what was given for an input, and use its default (repeatable)',
      collect,
    );
}

/** Later files win over earlier ones, and `--input` over all of them. */
export async function gatherInputs({
  input = [],
  inputs = [],
  preset,
  resetInput,
}: InputFlags): Promise<Pick<RunOptions, 'inputs' | 'preset' | 'resetInputs'>> {
  let entries: [string, unknown][] = [];
  for (const file of inputs) entries = entries.concat(await readInputs(file));
  for (const pair of input) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    // What stands there may be a password without its name.
    if (name === undefined)
      throw new SlipwayError('INVALID_INPUT', '--input takes name=value, but one has no name and "=".');
    entries.push([name, value]);
  }
  // A name that is given again moves to the end, where it wins over its other spellings too.
  const latest = new Map<string, unknown>();
  for (const [name, value] of entries) {
    latest.delete(name);
    latest.set(name, value);
  }
  return { inputs: Object.fromEntries(latest), preset, resetInputs: resetInput };
}

/** What SOPS has encrypted is a secret, whether or not the plan calls the input one. */
async function readInputs(file: string): Promise<[string, unknown][]> {
  const text = await readText(resolve(file), file, LARGEST_FILE_BYTES);
  const sops = asSopsFile(text, file);
  if (!sops) return parseInputs(text, file);
  const format = sops.format === 'binary' ? undefined : sops.format;
  const stored = new Map(format ? parseInputs(text, file, format) : []);
  const isSecret = (name: string) => !stored.has(name) || leavesOf(stored.get(name)).some(isEncrypted);
  const entries = parseInputs(await decryptSops(sops, { tool: findTool }), file, format);
  return entries.map(([name, value]) => [name, isSecret(name) ? sensitive(value) : value]);
}

function formatOf(text: string, file: string): 'json' | 'yaml' | 'dotenv' {
  if (/\.json$/i.test(file)) return 'json';
  if (/\.ya?ml$/i.test(file)) return 'yaml';
  const firstLine = /^[ \t]*[^\s#].*/m.exec(text)?.[0] ?? '';
  return /\.env($|\.)/i.test(file) || /^\s*(export\s+)?[\w.-]+\s*=/.test(firstLine) ? 'dotenv' : 'yaml';
}

function parseInputs(text: string, file: string, format = formatOf(text, file)): [string, unknown][] {
  if (format === 'dotenv') return parseDotEnv(text, file);

  const documents = format === 'json' ? [parseJson(text, file)] : parseLeavingText(text, file);
  const [values = {}] = documents;
  const refuse = (came: string) =>
    new SlipwayError('INVALID_INPUT', `${file} must hold one map of names to values, but holds ${came}.`);
  if (documents.length > 1) throw refuse('several documents');
  if (!isPlainObject(values)) throw refuse(typeof values === 'string' ? 'plain text' : describeValue(values));
  try {
    new Allowance().countExpanded(values);
  } catch (error) {
    throw new SlipwayError('INVALID_INPUT', `${file}: ${messageOf(error)}.`);
  }
  // A form leaves a field that was not filled in as null.
  return Object.entries(values).filter(([, value]) => value !== null);
}

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch (error) {
    // The parser's own message may quote a secret.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line =
      position === undefined ? '' : `, line ${text.trim().slice(0, Number(position)).split('\n').length}`;
    const hints = [
      [/,\s*[}\]]/, 'a comma before a closing bracket'],
      [/^[ \t]*(\/\/|\/\*|#)/m, 'a comment'],
      [/[“”]/, 'curly quotes'],
      [/\u00a0/, 'a non-breaking space'],
    ] as const;
    const hint = hints.find(([pattern]) => pattern.test(text))?.[1];
    throw new SlipwayError(
      'INVALID_INPUT',
      `${file}${line}: it is not valid JSON${hint ? `. It has ${hint}` : ''}.`,
    );
  }
}

/** On a terminal, the way to ask for a missing input. */
export function askerFor({ json }: { readonly json?: boolean }): RunOptions['ask'] {
  if (json || !canAsk()) return undefined;
  return ({ name, description, secret, problem }: Question) => {
    if (problem !== undefined) process.stderr.write(`${oneLine(problem)}\n`);
    return ask(`${oneLine(description ? `${description} (${name})` : name)}: `, { hidden: secret });
  };
}
