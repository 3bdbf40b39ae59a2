import { resolve } from 'node:path';
import { execa } from 'execa';
import {
  freshNamespace,
  inSeconds,
  median,
  planFile,
  ratio,
  ROUNDS,
  slipway,
  timed,
  write,
  type Row,
} from './measure.ts';
import { planOf } from './objects.ts';
import { configMaps, writeLargeChart, writeManifest } from './workloads.ts';

interface Phase {
  readonly work: string;
  readonly command: readonly string[];
  readonly peer: readonly string[];
  /** For Slipway's process, whose plan may read it. */
  readonly env?: Readonly<Record<string, string>>;
  /** The most that Slipway may take, as a share of the peer's time. */
  readonly mark: number;
}

/** Slipway and its peer take turns at going through all the phases, each in a namespace of its own. */
async function race(
  plan: string,
  program: string,
  phases: readonly Phase[],
  cleanUp: () => Promise<unknown>,
): Promise<Row[]> {
  const contenders = [
    ({ command, env }: Phase, namespace: string) => slipway([...command, plan], namespace, { env }),
    ({ peer }: Phase, namespace: string) =>
      execa(program, [...peer, `--namespace=${namespace}`], { stdout: 'ignore' }),
  ];
  const times = phases.map(() => contenders.map((): number[] => []));
  for (let round = 0; round < ROUNDS; round++)
    for (const [side, act] of contenders.entries()) {
      const namespace = freshNamespace();
      await execa('kubectl', ['create', 'namespace', namespace]);
      for (const [index, phase] of phases.entries())
        times[index]?.[side]?.push(await timed(() => act(phase, namespace)));
      await cleanUp();
    }
  return phases.map(({ work, mark }, index) => {
    const [ours = 0, theirs = 0] = times[index]?.map(median) ?? [];
    const figures = `slipway ${inSeconds(ours)}, ${program} ${inSeconds(theirs)}: ${ratio(ours, theirs)}`;
    return { work, figures, mark: `${mark.toFixed(2)} × ${program}`, holds: ours <= mark * theirs };
  });
}

/** SLIPWAY_BENCH_CHART names a real chart to use. */
export function benchLargeChart(): Promise<Row[]> {
  const chart = resolve(process.env.SLIPWAY_BENCH_CHART ?? writeLargeChart());
  const plan = planFile(
    'large',
    `helmChart('large', { chart: ${JSON.stringify(chart)}, args: ['--no-hooks'], values: JSON.parse(process.env.VALUES ?? '{}') })`,
  );
  const upgrade = ['upgrade', '--install', 'large', chart, '--no-hooks'];
  // In kube-prometheus-stack, as in the made-up chart, this value changes one Deployment.
  const values = { prometheusOperator: { podAnnotations: { changed: 'yes' } } };
  const env = { VALUES: JSON.stringify(values) };
  const changed = [...upgrade, `--values=${write('changed.json', values)}`];
  return race(
    plan,
    'helm',
    [
      { work: 'A large chart: install', command: ['up'], peer: [...upgrade, '--wait'], mark: 1.1 },
      { work: 'Upgrade of one value', command: ['up'], env, peer: [...changed, '--wait'], mark: 0.9 },
      { work: 'Again, unchanged', command: ['up'], env, peer: [...changed, '--wait'], mark: 0.3 },
      { work: 'diff, unchanged', command: ['diff'], env, peer: [...changed, '--dry-run=server'], mark: 0.6 },
      {
        work: 'down',
        env,
        command: ['down', '--yes'],
        peer: ['uninstall', 'large', '--no-hooks', '--wait'],
        mark: 1.5,
      },
    ],
    // Both leave them, and the next install must make them again.
    () => execa('kubectl', ['delete', 'crds', '--all']),
  );
}

export function benchManyObjects(): Promise<Row[]> {
  const file = writeManifest('many', configMaps(2000));
  const server = ['--server-side', `--filename=${file}`];
  return race(
    planOf('many', file),
    'kubectl',
    [
      { work: '2,000 ConfigMaps: install', command: ['up'], peer: ['apply', ...server], mark: 0.35 },
      { work: 'Again, unchanged', command: ['up'], peer: ['apply', ...server], mark: 0.15 },
      { work: 'diff, unchanged', command: ['diff'], peer: ['diff', ...server], mark: 0.1 },
      {
        work: 'down',
        command: ['down', '--yes'],
        peer: ['delete', '--wait=false', `--filename=${file}`],
        mark: 0.45,
      },
    ],
    async () => {},
  );
}
