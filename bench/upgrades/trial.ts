import { join } from 'node:path';
import { execa } from 'execa';
import { plan } from 'slipway';
import { helmChart } from 'slipway/steps';
import { findTool, messageOf } from '#core';
import { idOf, isHook, objectsOf } from '../../test/support/parity/documents.ts';
import { randomnessOf, render } from '../../test/support/parity/random.ts';
import { changesBetween, differences } from './compare.ts';
import type { Site } from './site.ts';

/** The last two do not count. */
export const VERDICTS = ['equal', 'different', 'failed', 'refused by the chart', 'not installable'] as const;

export interface Result {
  readonly name: string;
  readonly verdict: (typeof VERDICTS)[number];
  readonly findings: readonly string[];
  readonly seconds: number;
}

interface Pair {
  readonly name: string;
  readonly folder: string;
}

type Outcome = Pick<Result, 'verdict' | 'findings'>;

const helm = findTool('helm');

/** Takes a chart through its upgrade on the first site, and installs it afresh on the second. */
export async function tryChart(pair: Pair, sites: readonly [Site, Site]): Promise<Result> {
  const startedAt = performance.now();
  await Promise.all(sites.map((site) => site.open(pair.name)));
  const outcome = await play(pair, sites);
  return { name: pair.name, ...outcome, seconds: Math.round((performance.now() - startedAt) / 1000) };
}

async function play({ name, folder }: Pair, [used, fresh]: readonly [Site, Site]): Promise<Outcome> {
  const [oldChart, chart] = [join(folder, 'old'), join(folder, 'new')];
  const planOf = (one: string) => plan(name, { namespace: name, steps: [helmChart(name, { chart: one })] });
  const today = planOf(chart);
  const version = await fresh.sandbox.kube.version();
  const rendering = () => render({ name, helm, stages: [{ by: 'helm', action: 'install', chart }] }, version);
  const first = await rendering();

  // Slipway would wait for such a kind until its time is up.
  const lacking = (await lacksKind(first, fresh)) && (await refusedByHelm(name, chart, fresh));
  if (lacking) return lacking;

  const [oldError, freshError] = await Promise.all([
    errorOf(used.sandbox.up(planOf(oldChart))),
    errorOf(fresh.sandbox.up(today)),
  ]);
  if (oldError) return blame(`install of the old version: ${oldError}`, name, oldChart, used);
  if (freshError) return blame(`fresh install: ${freshError}`, name, chart, fresh);

  const error = await errorOf(used.sandbox.up(today));
  if (error) {
    // Only "fail" and "required" in a template give this text.
    const { stderr } = await runHelm(['upgrade', name, chart, '--dry-run=server'], name, used);
    const isTheCharts = [error, stderr].every((text) => text.includes('execution error at'));
    return { verdict: isTheCharts ? 'refused by the chart' : 'failed', findings: [`upgrade: ${error}`] };
  }

  const [wanted, randomness] = [await fresh.objects(), randomnessOf(first, await rendering())];
  // A comparison of too little would pass.
  const seen = new Set(wanted.map((one) => randomness.maskNames(idOf(one))));
  const findings = objectsOf(first)
    .filter((one) => !isHook(one) && !seen.has(randomness.maskNames(idOf(one))))
    .map((one) => `fresh install: ${idOf(one)} was not seen`);
  const check = async (stage: string) => {
    const objects = await used.objects();
    const unhealthy = (await used.sandbox.status(today)).filter(({ state }) => state !== 'ready');
    const found = [
      ...differences(objects, wanted, randomness),
      ...used.stalePods(objects),
      ...unhealthy.map(({ state, message }) => `the status is ${state}: ${message}`),
    ];
    await used.sandbox.up(today);
    found.push(...changesBetween(objects, await used.objects()).map((id) => `one more up changes ${id}`));
    findings.push(...found.map((line) => `${stage}: ${line}`));
  };
  try {
    await check('upgrade');
    await used.sandbox.down(today);
    await used.sandbox.up(today);
    await check('down and up');
  } catch (caught) {
    return { verdict: 'failed', findings: [...findings, shorten(messageOf(caught))] };
  }
  return { verdict: findings.length > 0 ? 'different' : 'equal', findings };
}

/** A failed install counts against Slipway, unless Helm cannot install the chart either. */
async function blame(finding: string, name: string, chart: string, site: Site): Promise<Outcome> {
  await site.clear();
  return (await refusedByHelm(name, chart, site)) ?? { verdict: 'failed', findings: [finding] };
}

async function refusedByHelm(name: string, chart: string, site: Site): Promise<Outcome | undefined> {
  const { failed, stderr } = await runHelm(['install', name, chart], name, site);
  if (/cannot reuse a name/.test(stderr)) throw new Error(`The sandbox was not cleared for ${name}.`);
  if (failed) return { verdict: 'not installable', findings: [`Helm: ${shorten(stderr)}`] };
  await site.clear();
  return undefined;
}

/** Whether it has an object of a kind that neither the cluster nor the chart defines. */
async function lacksKind(rendering: string, site: Site): Promise<boolean> {
  const objects = objectsOf(rendering);
  const defined = objects.flatMap(({ spec }) => (spec?.names as { kind: string } | undefined) ?? []);
  const kinds = new Set([...defined, ...(await site.kinds())].map(({ kind }) => kind));
  return objects.some(({ kind }) => !kinds.has(kind));
}

function runHelm(args: readonly string[], namespace: string, { sandbox }: Site) {
  const flags = [`--namespace=${namespace}`, `--kubeconfig=${sandbox.kubeconfig}`, '--timeout=1m'];
  return execa(helm, [...args, ...flags], { reject: false });
}

function errorOf(run: PromiseLike<unknown>): PromiseLike<string | undefined> {
  return run.then(
    () => undefined,
    (error: unknown) => shorten(messageOf(error)),
  );
}

function shorten(text: string): string {
  return text.replaceAll(/\s+/g, ' ').slice(0, 800);
}
