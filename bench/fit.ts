import { execa } from 'execa';
import { diff, plan, run, type RunOptions } from 'slipway';
import { kubectlApply } from 'slipway/steps';
import { freshNamespace, inSeconds, median, ROUNDS, timed, type Row } from './measure.ts';
import { deployment, writeManifest } from './workloads.ts';

const WORKLOADS = 10;
const CONTAINER = {
  name: 'main',
  image: 'busybox:stable',
  command: ['httpd', '-f', '-p', '8080'],
  readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
  resources: { requests: { cpu: '10m', memory: '8Mi' } },
  envFrom: [{ configMapRef: { name: 'settings' } }],
};

/** Pods that start at once make the shortest install there is, so the check's share is at its largest. */
export async function benchFit(): Promise<Row[]> {
  const workloads = Array.from({ length: WORKLOADS }, (_, index) =>
    deployment(`w${index}`, { containers: [CONTAINER] }),
  );
  const from = writeManifest('fit', [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } },
    ...workloads,
  ]);
  const [installs, checks]: [number[], number[]] = [[], []];
  for (let round = 0; round < 3 * ROUNDS; round++) {
    const namespace = freshNamespace();
    await execa('kubectl', ['create', 'namespace', namespace]);
    await execa('kubectl', ['wait', '--for=create', 'serviceaccount/default', `--namespace=${namespace}`]);
    const subject = plan(namespace, { namespace, steps: [kubectlApply('all', { from })] });
    // A diff has its dry runs either way, so the check is all that differs.
    const looking = (options: RunOptions) => timed(() => diff(subject, options));
    await looking({});
    checks.push((await looking({})) - (await looking({ validate: false })));
    installs.push(await timed(() => run(subject)));
    await execa('kubectl', [
      'delete',
      'deployments',
      '--all',
      '--cascade=foreground',
      `--namespace=${namespace}`,
    ]);
  }
  const [check, install] = [median(checks), median(installs)];
  const share = check / (install - check);
  const figures = `${check.toFixed(0)} ms of ${inSeconds(install)}: ${(100 * share).toFixed(1)}% more`;
  return [
    { work: `Check that ${WORKLOADS} Deployments fit`, figures, mark: '5% more', holds: share <= 0.05 },
  ];
}
