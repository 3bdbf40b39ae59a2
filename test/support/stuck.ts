import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { InstallError, plan, run, type Cluster, type Diagnosis, type RunOptions, type Steps } from 'slipway';
import type { KubeObject } from 'slipway/kube';
import { helmChart, kubectlApply, task } from 'slipway/steps';

/** An install that hangs, rebuilt from a public report. */
interface StuckCase {
  /** Patterns that the first diagnosis must match, with its summary and its hint together. */
  readonly must: readonly string[];
  readonly setup?: readonly KubeObject[];
  /** The chart's objects in an earlier revision, which installs well. */
  readonly first?: readonly KubeObject[];
  readonly objects: readonly KubeObject[];
}

export interface Verdict {
  readonly error: string | undefined;
  readonly diagnosis: Diagnosis | undefined;
  /** The patterns that the answer does not match. */
  readonly unmet: readonly string[];
  /** The step never started, so the run has changed nothing. */
  readonly isRefused: boolean;
}

export function casesIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => join(folder, name));
}

/** Installs a case in a fresh namespace, and removes it again. `onRight` is called at the first live diagnosis that is right. */
export async function tryCase(
  file: string,
  cluster: Cluster,
  options: RunOptions = {},
  onRight?: () => void,
): Promise<Verdict> {
  const namespace = `stuck-${Math.random().toString(36).slice(2, 8)}`;
  const {
    must,
    setup = [],
    first,
    objects,
  } = load(readFileSync(file, 'utf8').replaceAll('@NS@', namespace)) as StuckCase;
  const chart = mkdtempSync(join(tmpdir(), 'stuck-'));
  const up = (name: string, steps: Steps, more?: RunOptions) =>
    run(plan(name, { namespace, steps }), { cluster, ...more });
  const install = (templates: readonly KubeObject[], more?: RunOptions) => {
    mkdirSync(join(chart, 'templates'), { recursive: true });
    writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: app\nversion: 1.0.0\n');
    writeFileSync(
      join(chart, 'templates/all.yaml'),
      templates.map((one) => JSON.stringify(one)).join('\n---\n'),
    );
    return up(namespace, helmChart('app', { chart }), more);
  };
  const unmetBy = (answer: string) => must.filter((pattern) => !new RegExp(pattern, 'i').test(answer));
  let [isRefused, wasRight] = [false, false];
  const onEvent: RunOptions['onEvent'] = (event) => {
    isRefused &&= event.type !== 'started';
    const [live] = event.type === 'diagnosis' ? event.diagnoses : [];
    if (wasRight || !live || unmetBy(answerOf(live)).length > 0) return;
    wasRight = true;
    onRight?.();
  };
  try {
    if (setup.length > 0)
      await up(`${namespace}-setup`, kubectlApply('setup', { objects: setup, wait: false }));
    if (first) await install(first, { timeout: '2m' });
    isRefused = true;
    await install(objects, {
      timeout: '50s',
      onEvent,
      ...options,
    });
    return { error: undefined, diagnosis: undefined, unmet: must, isRefused: false };
  } catch (error) {
    if (!(error instanceof InstallError)) throw error;
    const diagnosis = error.result.steps[0]?.diagnosis;
    // A refusal by a dry run has no diagnosis, and is its own answer.
    const answer = diagnosis ? answerOf(diagnosis) : error.message;
    return {
      error: error.message,
      diagnosis,
      isRefused,
      unmet: unmetBy(answer),
    };
  } finally {
    rmSync(chart, { recursive: true });
    await up('clean-up', cleanUp(namespace, [...setup, ...(first ?? []), ...objects]));
  }
}

function answerOf({ summary, hint }: Diagnosis): string {
  return `${summary} ${hint}`;
}

/** It does not wait. A webhook or a CRD that is broken would keep the namespace from going, so those go too. */
function cleanUp(namespace: string, objects: readonly KubeObject[]) {
  return task('clean-up', {
    async run(_values, { kube }) {
      for (const {
        apiVersion,
        kind,
        metadata: { name },
      } of objects.filter(({ metadata }) => metadata.name.includes(namespace))) {
        const ref = { apiVersion, kind, name };
        if (kind === 'CustomResourceDefinition')
          await kube.patch(ref, { spec: { conversion: null } }).catch(() => {});
        await kube.delete(ref).catch(() => {});
      }
      await kube.delete(`namespace/${namespace}`);
    },
  });
}
