import { readFile, rename } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { exec, findTool, sortedBy, Workspace, type Plan } from '#core';
import { levelsOf, type Platform } from '../file/launcher.ts';
import { FORMAT, PLACES, type Item, type Manifest } from '../file/manifest.ts';
import { digestOf, memberAt, memberWith, type Member } from '../file/tar.ts';
import { writeBundle } from '../file/write.ts';
import { packImages } from '../images/pack.ts';
import type { SurveyOptions } from '../survey/presets.ts';
import { inputsLeftOpen } from '../trial/open-inputs.ts';
import { tryOut } from '../trial/try-out.ts';
import { compile, type Compiled } from './compile.ts';
import { packFiles } from './files.ts';
import { pinPlans, surveyPlans } from './gather.ts';
import { assertNoLoginWritten } from './logins.ts';
import { packagesOf } from './packages.ts';
import { buildKey } from './prebuilt.ts';
import { describeProduct } from './product.ts';
import { packSources, toolsForTrial } from './sources.ts';

/** A program that can go to another machine. */
export interface Program {
  readonly name: string;
  readonly path: string;
  readonly version: string;
  readonly licence: string;
}

export interface BundleRequest {
  readonly plan: Plan<unknown>;
  /** The file whose default export that is. */
  readonly file: string;
  readonly options: SurveyOptions & { readonly cwd: string; readonly signal: AbortSignal };
  readonly out: string;
  readonly platform: Platform;
  /** Such as `linux/amd64`. With none, no image is packed. */
  readonly imagePlatforms: readonly string[];
  /** Its programs are for this machine. */
  readonly runsHere: boolean;
  readonly checksSpelling: boolean;
  /** Rehearses the plan in a process of its own. */
  readonly planCommand: readonly [program: string, ...args: string[]];
  /** Those of these programs that can be had for the platform. */
  provide(this: void, names: readonly string[]): Promise<Program[]>;
  progress(this: void, line: string): void;
  warn(this: void, id: string, message: string): void;
}

interface Part {
  readonly members: readonly Member[];
  readonly items: readonly Item[];
}

const ORDER = ['program', 'tool', 'code', 'package', 'file', 'chart', 'url', 'kustomization', 'image'];

/** Writes a plan and all that it needs as one executable file, which appears whole or not at all. */
export async function makeBundle(request: BundleRequest) {
  // Beside the file, since the temporary folder may be in memory. Nothing of it outlasts even `kill -9`.
  const workspace = new Workspace(5000, { parent: dirname(request.out) });
  return assemble(request, workspace).finally(() => workspace.close());
}

async function assemble(request: BundleRequest, workspace: Workspace) {
  const { plan, options, platform, imagePlatforms, progress, warn } = request;
  const [stage, withImages] = [workspace.makeFolder(), imagePlatforms.length > 0];
  const { cwd, signal } = options;
  const slipway = dirname(createRequire(import.meta.url).resolve('slipway/package.json'));
  const compiled = await compile(
    resolve(request.file),
    join(slipway, 'dist/packages/cli/src/bundled/main.js'),
    cwd,
  );

  progress('Fetching the sources');
  const { plans, all: pinned, files: named, folders } = await pinPlans(plan, options, platform);
  for (const { id, source } of pinned.uses) assertNoLoginWritten(id, source, compiled.ownCode);
  for (const [id, why] of Object.entries(pinned.lock.unpinned ?? {}))
    warn(id, `${why}, so the bundle lacks it`);
  const unrendered = await packFiles(named, { cwd, folders }, compiled);

  progress('Rendering the plan');
  const survey = await surveyPlans(plans, imagePlatforms);
  const isSame = isDeepStrictEqual(survey.files, named);
  const files = isSame ? unrendered : await packFiles(survey.files, { cwd, folders }, compiled);
  for (const [id, message] of [...survey.warnings, ...(withImages ? survey.images.gaps : [])])
    warn(id, message);
  const hasImages = withImages && survey.images.uses.length > 0;
  const programs = await request.provide([
    ...new Set(['node', ...survey.declared, ...survey.used, ...(hasImages ? ['crane'] : [])]),
  ]);
  const images = hasImages
    ? await packImages(survey.images.uses, {
        folder: join(stage, 'images'),
        platforms: imagePlatforms,
        builtAs: (reference, target) => survey.builds.get(buildKey(reference, target)),
        exec: async (tool, args) => exec(findTool(tool), args, { workspace, signal }),
        progress,
        warn,
      })
    : undefined;

  const portable = [files, await packCode(compiled, slipway), await packSources(pinned)];
  const parts = [...portable, await packPrograms(programs), await packagesOf(compiled.inputs, slipway)];
  const manifest: Manifest = {
    format: FORMAT,
    ...(await describeProduct(plan)),
    platform: `${platform.os}-${platform.arch}`,
    cwd: files.cwd,
    ...survey.parts,
    images: images?.packed,
    needs: [...survey.declared].filter((name) => !programs.some((one) => one.name === name)).toSorted(),
    contents: sortedBy(
      [...parts, images].flatMap((part) => part?.items ?? []),
      ({ type, name, version }) => `${ORDER.indexOf(type)} ${name} ${version}`,
    ),
  };
  const own = memberWith(PLACES.manifest, JSON.stringify(manifest));
  const packed = [own, ...parts.flatMap(({ members }) => members)];
  const levels = memberWith(PLACES.levels, levelsOf(packed.map(({ name }) => name)));
  const runtime = sortedBy([levels, ...packed], ({ name }) => name);
  const { file, ...written } = await writeBundle(runtime, images?.members ?? [], {
    ...request,
    stage,
    signal,
  });

  progress('Trying the bundle');
  const made = request.runsHere
    ? { file, tools: Object.fromEntries(programs.map(({ name, path }) => [name, path])) }
    : { members: [own, ...portable.flatMap(({ members }) => members), ...toolsForTrial(pinned)] };
  await tryOut({ ...request, manifest, unpinned: pinned.lock.unpinned ?? {}, made, workspace });
  const untried = await inputsLeftOpen(plan, options);
  if (untried.length > 0)
    warn(
      plan.name,
      `the trial has no value for ${untried.join(', ')}, so it lacks what .map() makes of that. Pass --input to try it`,
    );
  await rename(file, request.out);
  return { ...written, manifest };
}

async function packCode(compiled: Compiled, slipway: string): Promise<Part> {
  const { name, version } = JSON.parse(await readFile(join(slipway, 'package.json'), 'utf8')) as Item;
  const beside = (file: string, content: Buffer | string) =>
    memberWith(`${dirname(PLACES.code)}/${file}`, content);
  const helper = async (file: string) => beside(file, await readFile(join(slipway, 'dist/chunks', file)));
  // Slipway finds its version by its own name, and starts two helpers by a path beside its code.
  const members = [
    memberWith(PLACES.code, compiled.code),
    beside(
      'package.json',
      JSON.stringify({ name, version, type: 'module', exports: { './package.json': './package.json' } }),
    ),
    await helper('janitor.js'),
  ];
  const toItem = async (member: Member): Promise<Item> => ({
    type: 'code',
    name: member.name,
    sha256: await digestOf(member),
  });
  return { members, items: await Promise.all(members.map(toItem)) };
}

async function packPrograms(programs: readonly Program[]): Promise<Part> {
  const toMember = async ({ name, path }: Program) => ({
    ...(await memberAt(`${PLACES.programs}/${name}`, path)),
    isExecutable: true,
  });
  const toItem = async ({ path, ...rest }: Program): Promise<Item> => ({
    type: 'program',
    ...rest,
    sha256: await digestOf({ content: path }),
  });
  return {
    members: await Promise.all(programs.map(toMember)),
    items: await Promise.all(programs.map(toItem)),
  };
}
