// How long after a fault shows in the cluster Slipway names it, and, where it cannot heal, ends the run.
// A watch of its own notes when it shows. It makes a kind cluster, and deletes it afterwards.
import { execa } from 'execa';
import { plan, run, type Cluster, type RunEvent } from 'slipway';
import { kindCluster, kubectlApply, task } from 'slipway/steps';

const ROUNDS = 5;
const name = `slipway-bench-${process.pid}`;

const script = (text: string) => ({ command: ['sh', '-c', text] });
const neverReady = { readinessProbe: { exec: { command: ['false'] }, periodSeconds: 1 } };

/** A container and a pod that are broken, and the kind and the words by which the cluster first shows it. */
const FAULTS: Record<string, { container?: object; pod?: object; shows: [string, RegExp]; hopeless?: true }> =
  {
    'invalid-image': {
      container: { image: 'busybox:' },
      shows: ['events', /InvalidImageName/],
      hopeless: true,
    },
    'bad-command': { container: { command: ['/absent'] }, shows: ['events', /no such file/], hopeless: true },
    'security-context': {
      container: { securityContext: { runAsNonRoot: true } },
      shows: ['events', /runAsNonRoot/],
      hopeless: true,
    },
    'invalid-pod': { container: { image: 'busybox ' }, shows: ['events', /FailedCreate/], hopeless: true },
    'image-pull': { container: { image: '127.0.0.1:1/absent:1' }, shows: ['events', /Failed to pull/] },
    'crash-loop': { container: { ...script('exit 1'), ...neverReady }, shows: ['pods', /"exitCode":1/] },
    'readiness-probe': { container: neverReady, shows: ['events', /Unhealthy/] },
    'hanging-hook': {
      container: { lifecycle: { postStart: { exec: script('sleep 999') } } },
      shows: ['events', /"Started"/],
    },
    'missing-secret': {
      container: { envFrom: [{ secretRef: { name: 'absent' } }] },
      shows: ['pods', /"absent"/],
    },
    unschedulable: { pod: { nodeSelector: { absent: 'true' } }, shows: ['pods', /Unschedulable/] },
  };

async function measure(cause: string, round: number, cluster: Cluster) {
  const { container, pod, shows = ['pods', /^/], hopeless } = FAULTS[cause] ?? {};
  const [namespace, labels] = [`${cause}-${round}`, { app: 'web' }];
  const containers = [{ name: 'main', image: 'busybox:stable', ...script('sleep 999'), ...container }];
  const spec = {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers, ...pod } },
  };
  const web = kubectlApply('web', {
    objects: [{ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec }],
  });
  const observer = task('observer', {
    run: (_, { kube }) =>
      kube.watch(shows[0], {}, ({ objects }) =>
        shows[1].test(JSON.stringify(objects)) ? Date.now() : undefined,
      ),
  });
  const observing = run(plan('observer', { namespace, outputs: { shownAt: observer } }), { cluster });

  const controller = new AbortController();
  let namedAt = Number.NaN;
  const onEvent = (event: RunEvent) => {
    if (event.type !== 'diagnosis' || event.diagnoses[0]?.cause !== cause || namedAt) return;
    namedAt = event.time;
    if (!hopeless) controller.abort();
  };
  await run(plan('bench', { namespace, steps: [web] }), {
    cluster,
    onEvent,
    signal: controller.signal,
    timeout: '1m',
    validate: false,
  }).catch(() => {});
  const endedAt = Date.now();
  if (!namedAt) throw new Error(`${cause} was never named.`);
  const { shownAt } = (await observing).outputs;
  await run(
    plan('tidy', {
      steps: [task('tidy', { run: (_, { kube }) => kube.delete('deployment/web', { namespace }) })],
    }),
    { cluster },
  );
  return { named: namedAt - shownAt, ended: hopeless ? endedAt - shownAt : undefined };
}

function summarise(times: (number | undefined)[]): string {
  const sorted = times.filter((time) => time !== undefined).toSorted((a, b) => a - b);
  const seconds = (ms = 0) => (ms / 1000).toFixed(1);
  return sorted.length === 0
    ? ''
    : `${seconds(sorted[Math.floor(sorted.length / 2)])} s (${seconds(sorted.at(-1))})`;
}

try {
  const { outputs } = await run(plan('bench', { outputs: { cluster: kindCluster(name) } }));
  console.log('| Cause | Named: median (worst) | Run ended: median (worst) |\n| --- | --- | --- |');
  for (const cause of Object.keys(FAULTS)) {
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) rounds.push(await measure(cause, round, outputs.cluster));
    console.log(
      `| \`${cause}\` | ${summarise(rounds.map(({ named }) => named))} | ${summarise(rounds.map(({ ended }) => ended))} |`,
    );
  }
} finally {
  await execa('kind', ['delete', 'cluster', '--name', name], { env: { KUBECONFIG: '/dev/null' } });
}
