import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { extract } from 'tar';
import {
  CommandError,
  Evaluator,
  exec,
  known,
  lastLines,
  listSome,
  Secrets,
  SlipwayError,
  type Plan,
  type Workspace,
} from '#core';
import type { Bundled } from '#engine';
import { BUNDLE } from '#platform';
import { PLACES, type Manifest } from '../file/manifest.ts';
import { tarOf, type Member } from '../file/tar.ts';
import type { SurveyOptions } from '../survey/presets.ts';
import { beyondChance, mismatchesOf, type Mismatch } from './compare.ts';
import { rehearse, type Rehearsal } from './rehearse.ts';

/** The hidden command that rehearses a plan or a bundle. It reads a `RehearsalRequest` from its standard input. */
const REHEARSE = 'rehearse';

export interface RehearsalRequest extends Pick<
  SurveyOptions,
  'inputs' | 'preset' | 'tools' | 'timeout' | 'cwd'
> {
  /** For a plan: the pins of the bundle that it is compared with. */
  readonly pins?: Pick<Bundled, 'lock' | 'prerequisites'>;
  /** The file to write the rehearsal to. */
  readonly out: string;
}

interface Trial {
  readonly plan: Plan<unknown>;
  readonly options: SurveyOptions & { readonly cwd: string; readonly signal: AbortSignal };
  /** The command and the file with which the plan runs in a process of its own. */
  readonly planCommand: readonly [program: string, ...args: string[]];
  readonly manifest: Manifest;
  /** The steps that have a source which the bundle lacks. */
  readonly unpinned: Readonly<Record<string, string>>;
  /** The finished file, with the programs that it holds. For another platform, its members. */
  readonly made:
    | { readonly file: string; readonly tools: Record<string, string> }
    | { readonly members: readonly Member[] };
  readonly checksSpelling: boolean;
  readonly workspace: Workspace;
}

/** Tries a bundle away from its sources, the cache and the network, and refuses one that would not install what its plan does. */
export async function tryOut(trial: Trial): Promise<void> {
  const { plan, options, planCommand, manifest, unpinned, made, workspace } = trial;
  const { preset, timeout, cwd, signal } = options;
  const secrets = new Secrets();
  const plain = new Evaluator(() => known(undefined), {
    secrets,
    inputs: { valueOf: () => known(undefined) },
  });
  const inputs = (await plain.evaluate(options.inputs ?? {})).value as Record<string, unknown>;
  const [asked, tools] = [{ inputs, preset, timeout }, 'file' in made ? made.tools : undefined];

  const ask = async ([program, ...args]: Trial['planCommand'], more: Partial<RehearsalRequest>, env = {}) => {
    const out = join(workspace.makeFolder(), 'rehearsal.json');
    const input = JSON.stringify({ ...asked, ...more, out });
    await exec(program, args, {
      workspace,
      signal,
      input,
      env,
      ...(more.pins ? {} : { cwd: workspace.makeFolder() }),
    });
    return readFile(out, 'utf8');
  };
  const others = Object.entries(manifest.prerequisites ?? {}).map(
    ([name, { lock }]) => [name, { lock }] as const,
  );
  const pins = { lock: manifest.lock, prerequisites: Object.fromEntries(others) };
  const ofPlan = await rehearse(plan, {
    ...options,
    inputs,
    tools,
    onEvent: undefined,
    [BUNDLE]: pins,
  });
  if (trial.checksSpelling) assertNotRefused(ofPlan);
  const text = await ask(await commandFor(trial), {}, elsewhere(trial)).catch((error: unknown) => {
    if (!(error instanceof CommandError)) throw error;
    const reason = secrets
      .scrub(lastLines(error.stderr, 5))
      .replaceAll(new RegExp(`/[^\\s'"]*/_\\w{6}/(bundles/[\\w.]+/)?${PLACES.files}/`, 'g'), '');
    throw new SlipwayError('INVALID_PLAN', `The plan does not load in a bundle: ${reason}\n${FILES_HINT}`);
  });

  const isLacking = ({ id }: Mismatch) =>
    id === undefined ? Object.keys(unpinned).length > 0 : id in unpinned;
  let found = mismatchesOf(ofPlan, movedTo(cwd, text, manifest)).filter((one) => !isLacking(one));
  if (found.some(({ code }) => code === 'differs')) {
    const again = JSON.parse(await ask(planCommand, { cwd, tools, pins })) as Rehearsal;
    found = beyondChance(found, mismatchesOf(ofPlan, again));
  }
  if (found.length === 0) return;
  const lines = [...new Set(found.map((one) => describe(one, found)))].map(
    (line) => `  ${secrets.scrub(line)}`,
  );
  throw new SlipwayError(
    'INVALID_PLAN',
    `The bundle would not install what the plan does, so it is not written:\n${listSome(lines, 10, '\n')}\n${FILES_HINT}`,
  );
}

const FILES_HINT = 'List a file that the plan reads in its option "files", and find it from import.meta.url.';

async function commandFor({ made, workspace }: Trial): Promise<Trial['planCommand']> {
  if ('file' in made) return ['/bin/sh', made.file, REHEARSE];
  // Its programs cannot run here, so this machine's stand in.
  const folder = workspace.makeFolder();
  const unpacking = extract({ cwd: folder, sync: true, preserveOwner: false });
  for await (const chunk of tarOf(made.members)) unpacking.write(chunk);
  unpacking.end();
  const code = join(folder, PLACES.code);
  return [process.execPath, code, code, REHEARSE];
}

/** The home stays, since it may have the key of a SOPS file. */
function elsewhere({ made, workspace }: Trial): Record<string, string | undefined> {
  const empty = workspace.makeFolder();
  const own = 'file' in made ? Object.keys(made.tools).map((name) => `SLIPWAY_${name.toUpperCase()}`) : [];
  return {
    ...Object.fromEntries(own.map((name) => [name, undefined])),
    ...('file' in made && { SLIPWAY_CACHE: empty }),
    ...Object.fromEntries(
      ['CACHE', 'CONFIG', 'DATA'].map((part) => [`HELM_${part}_HOME`, join(empty, 'helm')]),
    ),
    SLIPWAY_SOURCE_CACHE: join(empty, 'sources'),
  };
}

/** With the paths of the unpacked files turned into those that they have beside the plan. */
function movedTo(cwd: string, text: string, manifest: Manifest): Rehearsal {
  const up = manifest.cwd.split('/').flatMap((part) => (part ? '..' : []));
  const [from, to] = [resolve((JSON.parse(text) as Rehearsal).cwd, ...up), resolve(cwd, ...up)];
  const quoted = (path: string) => JSON.stringify(path).slice(1, -1);
  const moves = [
    [pathToFileURL(join(from, '/')).href, pathToFileURL(join(to, '/')).href],
    [quoted(join(from, '/')), quoted(join(to, '/'))],
    [quoted(from), quoted(to)],
  ] as const;
  return JSON.parse(moves.reduce((all, [old, next]) => all.replaceAll(old, () => next), text)) as Rehearsal;
}

function assertNotRefused({ runs }: Rehearsal): void {
  const [id, step] = runs.flatMap(({ steps }) => Object.entries(steps)).find(([, one]) => one.refusal) ?? [];
  if (step) throw new SlipwayError('INVALID_OPTION', `"up" would refuse "${id}": ${step.refusal}`);
}

/** A preset is named only for what is fine without it. */
function describe(mismatch: Mismatch, all: readonly Mismatch[]): string {
  const { preset, id } = mismatch;
  const isGeneral = all.some((other) => other.id === id && other.preset === undefined);
  const lead = `${id === undefined ? 'The plan' : `"${id}"`}${isGeneral ? '' : ` under the preset "${preset}"`}`;
  return mismatch.code === 'fails'
    ? `${lead} fails: ${mismatch.message}`
    : `${lead} differs in ${mismatch.place}.`;
}
