import { execa } from 'execa';
import { toYaml } from '#kube';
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
import { writeChart } from './workloads.ts';

/** Twelve releases in three levels: the seconds that each pod takes, and what it needs. */
const STACK: Readonly<Record<string, readonly [number, ...string[]]>> = {
  a: [1],
  b: [3],
  c: [8],
  d: [2],
  e: [6, 'a'],
  f: [2, 'b'],
  g: [1, 'c'],
  h: [4, 'a', 'd'],
  i: [2, 'e'],
  j: [5, 'f', 'h'],
  k: [1, 'g'],
  l: [7, 'f'],
};
const RELEASES = Object.entries(STACK).map(([name, [seconds, ...needs]]) => ({ name, seconds, needs }));

function contenders(chart: string): Record<string, (namespace: string) => Promise<unknown>> {
  const helm = ({ name, seconds }: (typeof RELEASES)[number], namespace: string) =>
    execa('helm', [
      'upgrade',
      '--install',
      name,
      chart,
      '--wait',
      `--set=seconds=${seconds}`,
      `--namespace=${namespace}`,
    ]);
  const steps = RELEASES.map(
    ({ name, seconds, needs }) =>
      `const ${name} = helmChart('${name}', { chart: ${JSON.stringify(chart)}, values: { seconds: ${seconds} }, after: [${needs.join()}] });`,
  );
  const plan = planFile('stack', `(() => { ${steps.join('\n')} return [${Object.keys(STACK).join()}]; })()`);

  return {
    slipway: (namespace) => slipway(['up', plan], namespace),
    helmfile(namespace) {
      const releases = RELEASES.map(({ name, seconds, needs }) => ({
        name,
        namespace,
        chart,
        values: [{ seconds }],
        needs: needs.map((need) => `${namespace}/${need}`),
      }));
      return execa('helmfile', [
        'sync',
        '--skip-deps',
        `--file=${write('helmfile.yaml', toYaml({ helmDefaults: { wait: true }, releases }))}`,
      ]);
    },
    ideal(namespace) {
      const done = new Map<string, Promise<unknown>>();
      for (const release of RELEASES)
        done.set(
          release.name,
          Promise.all(release.needs.flatMap((need) => done.get(need) ?? [])).then(() =>
            helm(release, namespace),
          ),
        );
      return Promise.all(done.values());
    },
    async script(namespace) {
      for (const release of RELEASES) await helm(release, namespace);
    },
  };
}

export async function benchStack(): Promise<Row[]> {
  const times: Record<string, { first: number[]; again: number[] }> = {};
  const all = Object.entries(contenders(writeChart()));
  for (let round = 0; round < ROUNDS; round++) {
    // No mark rests on the serial script, which takes longest.
    for (const [name, install] of all.filter(([one]) => round === 0 || one !== 'script')) {
      const namespace = freshNamespace();
      await execa('kubectl', ['create', 'namespace', namespace]);
      const { first, again } = (times[name] ??= { first: [], again: [] });
      first.push(await timed(() => install(namespace)));
      again.push(await timed(() => install(namespace)));
      await execa('kubectl', [
        'delete',
        'deployments',
        '--all',
        '--cascade=foreground',
        `--namespace=${namespace}`,
      ]);
    }
  }
  const [first, again] = (['first', 'again'] as const).map(
    (phase) => (name: string) => median(times[name]?.[phase] ?? []),
  ) as [(name: string) => number, (name: string) => number];
  const listed = (of: typeof first, names: readonly string[]) =>
    names.map((name) => `${name} ${inSeconds(of(name))}`).join(', ');
  return [
    {
      work: 'Install the stack',
      figures: `${listed(first, Object.keys(times))}: ${ratio(first('slipway'), first('helmfile'))} helmfile, ${ratio(first('slipway'), first('ideal'))} ideal`,
      mark: '0.80 × helmfile, 1.10 × ideal',
      holds: first('slipway') <= 0.8 * first('helmfile') && first('slipway') <= 1.1 * first('ideal'),
    },
    {
      work: 'The same again',
      figures: `${listed(again, ['slipway', 'helmfile', 'script'])}: ${ratio(again('slipway'), again('helmfile'))} helmfile`,
      mark: '0.40 × helmfile',
      holds: again('slipway') <= 0.4 * again('helmfile'),
    },
  ];
}
