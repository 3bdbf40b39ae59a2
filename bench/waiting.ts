import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Kube } from 'slipway/kube';
import { startProxy } from './counting-proxy.ts';
import { freshNamespace, median, planFile, slipway, write, type Row } from './measure.ts';
import { planOf } from './objects.ts';
import { deployment, writeManifest } from './workloads.ts';

const LINKS = 21;
const WAIT_MS = 60_000;

/** A chain of steps, each of which waits for an object. The clock starts when the write that makes one ready is sent. */
export async function benchLatency(kube: Kube): Promise<Row[]> {
  const namespace = freshNamespace();
  const spec = {
    group: `${namespace}.example.com`,
    scope: 'Namespaced',
    names: { kind: 'Gate', plural: 'gates' },
  };
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name: 'v1', served: true, storage: true, schema, subresources: { status: {} } }];
  const gate = { apiVersion: `${spec.group}/v1`, kind: 'Gate' };
  await kube.create({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `gates.${spec.group}` },
    spec: { ...spec, versions },
  });
  const link = `(after, _, index) => [kubectlApply('link' + index, { after, objects: [{ ...${JSON.stringify(gate)}, metadata: { name: 'gate' + index } }] })]`;
  const plan = planFile('chain', `Array.from({ length: ${LINKS + 1} }).reduce(${link}, [])`);

  const requests = new EventEmitter();
  const { env, stop } = await startProxy(({ url = '' }) => {
    if (!url.includes('/leases')) requests.emit('request', performance.now());
  });
  const running = slipway(['up', plan], namespace, { env });
  const latencies: number[] = [];
  for (let index = 0; index <= LINKS; index++) {
    const ref = { ...gate, name: `gate${index}`, namespace };
    await kube.watch(ref, {}, ({ objects }) => objects[0]);
    // By then the step has fallen quiet, so the next request is its dependant's.
    await sleep(400);
    const [next, sentAt] = [once(requests, 'request'), performance.now()];
    await kube.patch(
      ref,
      { status: { conditions: [{ type: 'Ready', status: 'True' }] } },
      { subresource: 'status' },
    );
    if (index < LINKS) latencies.push(((await next)[0] as number) - sentAt);
  }
  await running;
  stop();
  const figures = `median ${median(latencies).toFixed(0)} ms, at worst ${Math.max(...latencies).toFixed(0)} ms`;
  return [
    {
      work: "From ready to the dependant's first request",
      figures,
      mark: 'median 50 ms',
      holds: median(latencies) < 50,
    },
  ];
}

/** No node fits their pods, so they are diagnosed the whole time too. */
export async function benchIdle(): Promise<Row[]> {
  const namespace = freshNamespace();
  const pod = { nodeSelector: { absent: 'true' }, containers: [{ name: 'main', image: 'busybox:stable' }] };
  const plan = planOf(
    'idle',
    writeManifest(
      'idle',
      Array.from({ length: 200 }, (_, index) => deployment(`app-${index}`, pod)),
    ),
  );
  const hook = write(
    'cpu.cjs',
    "process.on('SIGUSR2', () => { const { user, system } = process.cpuUsage(); console.error(user + system); });",
  );

  let requests = 0;
  const { env, stop } = await startProxy(() => void (requests += 1));
  const running = slipway(['up', plan, '--give-up-after=never'], namespace, {
    env: { ...env, NODE_OPTIONS: `--require=${hook}` },
    reject: false,
  });
  const sample = async () => {
    running.kill('SIGUSR2');
    const [microseconds] = (await once(running.stderr as NodeJS.ReadableStream, 'data')) as [Buffer];
    return { cpuMs: Number(String(microseconds)) / 1000, requests };
  };
  const scheduled = async () =>
    (
      await execa('kubectl', [
        'get',
        'events',
        '--field-selector=reason=FailedScheduling',
        '--output=name',
        `--namespace=${namespace}`,
      ])
    ).stdout;
  while ((await scheduled()).split('\n').length < 200) await sleep(2000);
  const before = await sample();
  await sleep(WAIT_MS);
  const after = await sample();
  running.kill('SIGINT');
  await running;
  stop();
  await execa('kubectl', ['delete', 'namespace', namespace, '--wait=false']);

  const [count, share] = [after.requests - before.requests, (100 * (after.cpuMs - before.cpuMs)) / WAIT_MS];
  const figures = `${count} requests, ${share.toFixed(1)}% of a core`;
  return [
    {
      work: 'Waiting 60 s on 200 Deployments',
      figures,
      mark: '100 requests, 2%',
      holds: count < 100 && share < 2,
    },
  ];
}
