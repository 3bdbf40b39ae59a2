import { readFile } from 'node:fs/promises';
import { SlipwayError } from 'slipway/define';
import { argsOf, locateSource, type Recipe } from './source.ts';

/** Every Dockerfile has these as build arguments, with no `ARG`. */
const PREDEFINED = /^(HTTPS?|FTP|NO|ALL)_PROXY$/i;

/** Refuses a Dockerfile that expects a secret as a build argument. It would build with an empty one. */
export async function checkSecretArgs(recipe: Recipe, cwd: string): Promise<void> {
  const names = argsOf(recipe).secret.map(([name]) => name);
  if (names.length === 0) return;
  const dockerfile = await readFile((await locateSource(recipe, cwd)).dockerfile, 'utf8');
  const name = names.find((one) => isExpectedAsArg(one, dockerfile));
  if (name === undefined) return;
  throw new SlipwayError(
    'INVALID_OPTION',
    `"${name}" in option "args" is a secret, and the Dockerfile takes it as an ARG, which would stay in the image. ` +
      `In place of the ARG, write: RUN --mount=type=secret,id=${name} ${name}=$(cat /run/secrets/${name}) …`,
  );
}

export function isExpectedAsArg(name: string, dockerfile: string): boolean {
  const instructions = dockerfile
    .replaceAll(/^\s*#.*\r?\n/gm, '')
    .replaceAll(/[\\`][ \t]*\r?\n/g, '')
    .split('\n');
  const declared = instructions.flatMap((line) => {
    const list = /^\s*(?:ONBUILD\s+)?ARG\s(.*)/i.exec(line)?.[1] ?? '';
    return list.replaceAll(/=("[^"]*"|'[^']*'|\S)*/g, '').split(/\s+/);
  });
  const isMounted = instructions.some((line) => new RegExp(String.raw`--mount=\S*\bid=${name}\b`).test(line));
  return declared.includes(name) || (PREDEFINED.test(name) && !isMounted);
}
