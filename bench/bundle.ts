import { createCipheriv, randomBytes } from 'node:crypto';
import { createWriteStream, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { execa, type ResultPromise } from 'execa';
import { poll } from '#core';
import {
  freshNamespace,
  inSeconds,
  median,
  planFile,
  ROUNDS,
  SCRATCH,
  slipway,
  timed,
  write,
  type Row,
} from './measure.ts';
import { configMaps, deployment } from './workloads.ts';

const LAYERS = 4;
const LAYER_MIB = 500;
const REGISTRY = '127.0.0.1:5917';

export async function benchBundle(): Promise<Row[]> {
  const freshEnv = () => ({ SLIPWAY_CACHE: join(SCRATCH, 'unpacked'), NAMESPACE: freshNamespace() });
  return [await benchStart(freshEnv()), await benchImages(freshEnv())];
}

async function benchStart(env: { NAMESPACE: string }): Promise<Row> {
  const plan = planFile('small/plan', `kubectlApply('one', { objects: ${JSON.stringify(configMaps(1))} })`);
  const file = join(SCRATCH, 'small/installer');
  await slipway(['bundle', plan, `--out=${file}`], env.NAMESPACE);
  const firstMs = await timed(() => execa(file, ['up'], { env }));
  const [own, bundled]: [number[], number[]] = [[], []];
  for (let round = 0; round < 3 * ROUNDS; round++) {
    own.push(await timed(() => slipway(['up', plan], env.NAMESPACE)));
    bundled.push(await timed(() => execa(file, ['up'], { env })));
  }
  return {
    work: `A bundle of ${mebibytesOf(file)} MiB, on one ConfigMap`,
    figures: `${inSeconds(median(bundled))}, the plan ${inSeconds(median(own))}, its first start ${inSeconds(firstMs)}`,
    mark: '0.3 s more',
    holds: median(bundled) - median(own) <= 300,
  };
}

/** It needs crane, docker-registry, Linux and 12 GB of disk. */
async function benchImages(env: { NAMESPACE: string }): Promise<Row> {
  const storage = { filesystem: { rootdirectory: join(SCRATCH, 'registry') } };
  const config = write('registry.yml', { version: '0.1', storage, http: { addr: REGISTRY } });
  const registry = execa('docker-registry', ['serve', config], { reject: false, stdio: 'ignore' });
  try {
    await poll(() => fetch(`http://${REGISTRY}/v2/`).catch(() => undefined), {
      signal: AbortSignal.timeout(30_000),
    });
    const image = `${REGISTRY}/large:1`;
    const layers = await Promise.all(Array.from({ length: LAYERS }, (_, index) => writeLayer(index)));
    await execa('crane', ['append', ...layers.map((layer) => `--new_layer=${layer}`), `--new_tag=${image}`]);
    for (const layer of layers) rmSync(layer);

    const workload = deployment('large', { containers: [{ name: 'main', image }] });
    const plan = planFile('images/plan', `kubectlApply('large', { objects: [${JSON.stringify(workload)}] })`);
    const file = join(SCRATCH, 'images/installer');
    const made = await costOfTree(slipway(['bundle', plan, `--out=${file}`, '--images'], env.NAMESPACE));
    // A registry looks for a layer within one repository, so these are all sent.
    const installed = await costOfTree(execa(file, ['up', `--registry=${REGISTRY}/copies`], { env }));
    const againMs = await timed(() => execa(file, ['up'], { env }));
    return {
      work: `A bundle of ${mebibytesOf(file)} MiB, with images`,
      figures: `made in ${made.text}, installed in ${installed.text}, again in ${inSeconds(againMs)}`,
      mark: '400 MiB',
      holds: Math.max(made.mebibytes, installed.mebibytes) < 400,
    };
  } finally {
    registry.kill('SIGKILL');
  }
}

/** Bytes that do not shrink, in a gzip file. */
async function writeLayer(index: number): Promise<string> {
  const [data, layer] = [write(`layers/${index}`, ''), join(SCRATCH, `layers/${index}.tar.gz`)];
  const noise = createCipheriv('aes-128-ctr', randomBytes(16), randomBytes(16));
  await pipeline(Array<Buffer>(LAYER_MIB).fill(Buffer.alloc(2 ** 20)), noise, createWriteStream(data));
  const archive = execa('tar', ['-c', '-C', join(SCRATCH, 'layers'), String(index)], { buffer: false });
  await pipeline(archive.stdout, createGzip({ level: 0, chunkSize: 2 ** 20 }), createWriteStream(layer));
  rmSync(data);
  return layer;
}

/** The time of a program, and the most memory that it and all its children have held together. */
async function costOfTree(child: Pick<ResultPromise, 'pid'> & Promise<unknown>) {
  let mebibytes = 0;
  const sampling = setInterval(() => (mebibytes = Math.max(mebibytes, residentOf(String(child.pid)))), 50);
  const ms = await timed(() => child).finally(() => clearInterval(sampling));
  return { mebibytes, text: `${inSeconds(ms)} and ${mebibytes.toFixed(0)} MiB` };
}

function residentOf(pid: string): number {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return children.reduce((sum, one) => sum + residentOf(one), own);
  } catch {
    // It has just ended.
    return 0;
  }
}

function mebibytesOf(file: string): string {
  return (statSync(file).size / 2 ** 20).toFixed(0);
}
