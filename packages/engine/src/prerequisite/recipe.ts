import { createHash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import {
  digestOf,
  known,
  leavesOf,
  mapLeaves,
  Preview,
  renderStep,
  stepsBehind,
  unknownUntil,
  type Node,
  type Session,
} from '#core';
import { isRemoteSource } from '#kube';
import { kindOfVersion } from '#helm';
import { kubernetesOf } from '../session/kubernetes.ts';
import { inRecordedStep } from '../session/recorded-step.ts';
import { sharedInstance } from '../session/shared-installs.ts';
import { listSources, type StepSources } from '../sources/step-sources.ts';
import { installedBy } from '../prune/find-drops.ts';
import type { Recipe } from './plan-change.ts';

/** The steps that install a prerequisite, given the step that claims it. */
export function stepsInstalling(claim: Node, name: string, nodes: readonly Node[]): Node[] {
  return nodes.filter(({ step }) =>
    step.scopes.some(
      ({ owner, options }) =>
        owner === sharedInstance(name) && stepsBehind(options.when).includes(claim.step),
    ),
  );
}

/**
 * It asks no cluster, and takes every step's result as unknown, so it is the same on each run. Only `upgrade` has it
 * ask a repository, for the newest version.
 */
export async function recipeOf(claim: Node, steps: readonly Node[], session: Session): Promise<Recipe> {
  const used = steps.flatMap(({ needs }) => needs.map(({ step }) => step));
  const results = new Map(used.map((step) => [step, unknownUntil([step])]));
  const preview = new Preview(steps, session, {
    results,
    isSilent: true,
    ignoreConditions: true,
    withoutClusters: true,
  });
  const sources = new Map((await listSources(steps, preview)).map((one) => [one.node, one]));
  const parts = await Promise.all(steps.map((node) => describe(node, claim, sources.get(node), preview)));
  const { spelt, ...versions } = await versionsOf(claim, [...sources.values()], preview);
  const settings = parts.map((one) => digestOf({ settings: without(spelt, one.settings) }, ''));
  const own = new Set([claim, ...steps].map(({ step }) => step));
  const inputs = steps.map((node) => [node.step.own, placeOf(node, claim)]);
  const entry = { step: claim.step.id, kind: claim.step.definition.kind, namespace: '', after: [] };
  const relocation = await inRecordedStep(preview, entry, known(undefined), (context) =>
    context.relocation(),
  );
  const details = [...parts.map((one) => one.details).toSorted(), ...(relocation ? [relocation.key] : [])];
  return {
    content: digestOf({ parts: parts.map(({ content }) => content).toSorted() }, ''),
    settings: digestOf({ parts: settings.toSorted() }, ''),
    ...versions,
    details: digestOf({ parts: details }, ''),
    access: relocation && digestOf({ access: relocation.access }, ''),
    isOpen: stepsBehind(inputs).some((step) => !own.has(step)),
  };
}

/** What the plan says of the version, and otherwise what its one chart does. `spelt` is how its options have that. */
async function versionsOf({ step }: Node, listed: readonly StepSources[], { evaluator, session }: Preview) {
  const given = await evaluator.evaluate([step.own.version, step.own.accept]);
  const [version, accept] = given.unknown ? [] : (given.value as (string | undefined)[]);
  const charts = listed.flatMap((one) =>
    one.sources.flatMap((source) => (source.type === 'chart' ? { ...one, source } : [])),
  );
  const isFloating = charts.some(({ source }) => kindOfVersion(source) === 'range');
  const [chart] = charts.length === 1 && version === undefined ? charts : [];
  if (!chart) return { version, accept, isFloating, spelt: version };

  const { options, sources } = kubernetesOf(session);
  const { source, inContext } = chart;
  const newest =
    isFloating && options.upgrade ? await inContext((context) => sources.fetch(source, context)) : undefined;
  return {
    version: isFloating ? newest?.version : source.version,
    accept: accept ?? source.version ?? (isFloating ? '*' : undefined),
    isFloating,
    isNewest: isFloating,
    spelt: source.version,
  };
}

/** A version is a whole option, or a part of an address or a tag. */
function without(version: string | undefined, [step, values]: readonly [unknown, Record<string, unknown>]) {
  const bare = version?.replace(/^v/, '');
  const { version: _version, ...others } = values;
  return mapLeaves([step, others], (leaf) =>
    bare && typeof leaf === 'string' ? leaf.replaceAll(bare, '') : leaf,
  );
}

async function describe(node: Node, claim: Node, listed: StepSources | undefined, preview: Preview) {
  const { step } = node;
  const { session, evaluator } = preview;
  const { cwd } = session.settings;
  const sources = listed?.sources ?? [];
  const paths = sources.flatMap((one) => (one.type === 'file' ? resolve(cwd, one.path) : []));
  const remote = sources.filter(isRemoteSource);
  const valueOf = async (input: unknown) => (await evaluator.evaluate(input).catch(() => undefined))?.value;

  // Neither a new login nor another checkout of the same files is a change.
  const { credentials: _credentials, ...options } = step.own;
  const isPath = (leaf: unknown) =>
    typeof leaf === 'string' &&
    leaf !== '' &&
    paths.some((one) => `${one}${sep}`.startsWith(`${resolve(cwd, leaf)}${sep}`));
  const values: Record<string, unknown> = {};
  for (const [key, input] of Object.entries(options)) {
    const value = await valueOf(input);
    const parts = Array.isArray(value) ? (value as unknown[]) : [value];
    if (value !== undefined && !parts.every(isPath)) values[key] = parts.filter((one) => !isPath(one));
  }

  // A folder of manifests may hold other files too. A chart may render differently each time.
  const isRendered =
    paths.length > 0 && remote.length === 0 && !(await installedBy(node, preview).catch(() => true));
  const rendered = isRendered ? await renderStep(node, preview).catch(() => undefined) : undefined;
  const files = rendered?.objects.length ? rendered.objects : await Promise.all(paths.map(digestOfPath));
  const place = await valueOf(placeOf(node, claim));
  const plain = <T>(value: T) =>
    mapLeaves(value, (leaf) =>
      typeof leaf === 'string' ? leaf.replaceAll(/\(known after [^)]*\)/g, '') : leaf,
    ) as T;
  const content = plain([step.name, step.definition.kind, place, values, files]);
  // Beside a remote chart, files are its values. Otherwise they are the component, and change with its version.
  const settings = plain([
    [step.name, step.definition.kind, place, remote.length > 0 && files],
    values,
  ] as const);
  const pins = await Promise.all(
    remote.map(async (one) => (await kubernetesOf(session).sources.pinOf(one))?.sha256),
  );
  const code = leavesOf(step.own).flatMap((leaf) => (typeof leaf === 'function' ? String(leaf) : []));
  return { content: digestOf({ content }, ''), settings, details: digestOf({ code, pins }, '') };
}

/** Its namespace, and those of its conditions that are part of the prerequisite. */
function placeOf({ namespace, conditions }: Node, claim: Node): unknown[] {
  const own = conditions.slice(conditions.findIndex((one) => stepsBehind(one).includes(claim.step)) + 1);
  return [namespace, own];
}

/** A step says itself that a file is missing. */
async function digestOfPath(path: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  const hash = createHash('sha256');
  if (found?.isFile()) hash.update(await readFile(path));
  for (const name of found?.isDirectory() ? (await readdir(path)).toSorted() : [])
    if (name !== '.git' && name !== 'node_modules')
      hash.update(`${name} ${await digestOfPath(join(path, name))}`);
  return hash.digest('hex');
}
