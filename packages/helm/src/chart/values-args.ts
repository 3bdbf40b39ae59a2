import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mergeValues, parseYaml } from '#kube';
import type { Host } from '../program/host.ts';
import { toJson } from './values.ts';

export interface ValuesArgs {
  readonly args: readonly string[];
  /** For Helm's standard input. */
  readonly input: string | undefined;
}

/**
 * Hands values to Helm in private files, never by `--set`, which would mangle them and show them in argv. The texts at
 * `secretAt` go through a pipe instead, so that no secret is ever on disk.
 */
export async function valuesArgs(
  texts: readonly string[],
  secretAt: readonly number[],
  host: Host,
): Promise<ValuesArgs> {
  const last = secretAt.at(-1) ?? -1;
  // Helm has one standard input. It merges from the left, so a merge of ours must start there too.
  const first = secretAt.length > 1 ? 0 : last;
  const input = first === last ? texts[last] : merged(texts.slice(0, last + 1));
  const folder = host.makeFolder();
  const args = texts.map(async (text, index) => {
    if (index >= first && index <= last) return index === last ? ['--values=-'] : [];
    const path = join(folder, `values-${index}.yaml`);
    await writeFile(path, withLongLineEnded(text), { mode: 0o600 });
    // Helm reads this flag as CSV.
    return [`--values="${path.replaceAll('"', '""')}"`];
  });
  return { args: (await Promise.all(args)).flat(), input: input && withLongLineEnded(input) };
}

/** The places of the texts that hold one of `secrets`, as JSON spells it. */
export function placesOfSecrets(texts: readonly string[], secrets: readonly (string | number)[]): number[] {
  const spellings = secrets.map((secret) => toJson([String(secret)]).slice(2, -2));
  return texts.flatMap((text, index) => (spellings.some((one) => text.includes(one)) ? index : []));
}

function merged(texts: readonly string[]): string {
  return toJson(mergeValues(texts.flatMap((text) => parseYaml(text, 'the values'))));
}

/**
 * Helm 4 drops a last line that has no newline and fills its buffer exactly (helm/helm#32506), and our JSON is one
 * line. A shorter one stays as it is, since a newline would change a block of text that ends the file.
 */
function withLongLineEnded(text: string): string {
  return Buffer.byteLength(text.slice(text.lastIndexOf('\n') + 1)) >= 4096 ? `${text}\n` : text;
}
