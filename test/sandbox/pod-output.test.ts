import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { logs, plan } from 'slipway';
import { kubectlApply } from 'slipway/steps';
import { planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { deployment, unique } from '../support/objects.ts';
import { fileSandbox } from '../support/sandbox.ts';
import { proxyTo } from '../support/servers.ts';

const sandbox = await fileSandbox();
const namespace = unique();
const subject = plan(namespace, {
  namespace,
  steps: [kubectlApply('web', { objects: [deployment('web')] })],
});
await sandbox.up(subject);

/** The path of a kubeconfig under which a stand-in serves every log. */
async function withLog(serveLog) {
  const config = await proxyTo(readFileSync(sandbox.kubeconfig, 'utf8'), (request, response, forward) => {
    const { pathname, searchParams } = new URL(request.url, 'http://api');
    return pathname.endsWith('/log') ? serveLog(response, searchParams) : forward();
  });
  return join(folderWith({ config }), 'config');
}

test('a log from a node east of Greenwich goes on where it broke, however often', async () => {
  const texts = ['a', 'b', 'c', 'd', 'e', 'f'];
  const asked = [];
  const kubeconfig = await withLog((response, query) => {
    const sent = texts.slice(0, asked.push(query.get('sinceTime')));
    const log = sent.map((text, at) => `2026-01-01T20:00:00.00000000${at}+08:00 ${text}\n`).join('');
    if (sent.length === texts.length) response.end(log);
    else response.write(`${log}2026-01-01T20:00:01.000000000+08:00 half a li`, () => response.socket.end());
  });
  const lines = [];
  await logs(subject, { cluster: { kubeconfig }, onLine: ({ line }) => lines.push(line) });
  expect([lines, asked[1]]).toEqual([texts, '2026-01-01T12:00:00Z']);
});

test('an error of onLine ends a log that is followed', async () => {
  const kubeconfig = await withLog((response) => response.write('2026-01-01T12:00:00Z a\n'));
  const onLine = () => Promise.reject(new Error('the disk is full'));
  await expect(logs(subject, { cluster: { kubeconfig }, follow: true, onLine })).rejects.toThrow(
    'the disk is full',
  );
});

test('the command reads a log only as fast as its output is read', async () => {
  const [count, line] = [4000, `2026-01-01T12:00:00Z ${'x '.repeat(8000)}\n`];
  let sent = 0;
  const KUBECONFIG = await withLog(async (response) => {
    for (; sent < count; sent++)
      if (!response.write(line)) await new Promise((go) => response.once('drain', go));
    response.end();
  });
  const cwd = folderWith({
    'plan.ts': planFile(
      `export default plan('${namespace}', { steps: [kubectlApply('web', { objects: [] })] });`,
    ),
  });
  const child = slipway(['logs', 'plan.ts'], { cwd, env: { KUBECONFIG }, buffer: false });
  let lines = 0;
  child.stdout.on('data', (chunk) => (lines += chunk.toString().split('\n').length - 1)).pause();
  await expect.poll(() => sent).toBeGreaterThan(0);
  for (let before; before !== sent; await sleep(500)) before = sent;
  expect(sent).toBeLessThan(count / 2);

  child.stdout.resume();
  expect([(await child).exitCode, lines]).toEqual([0, count]);
});

test('kube.exec gives binary output as bytes, and never as garbled text', async () => {
  const outputs = { tar: gzipSync('data'), latin: Buffer.from('café', 'latin1'), find: 'é\0b\0' };
  sandbox.pods({ namespace }).exec(([name]) => ({ stdout: outputs[name] }));
  const exec = (name, options) => sandbox.kube.exec('deployment/web', [name], { namespace, ...options });

  expect(await exec('tar', { encoding: 'buffer' })).toEqual({ stdout: outputs.tar, stderr: '', exitCode: 0 });
  const asText = await exec('tar');
  expect(asText.exitCode).toBe(0);
  expect(() => asText.stdout).toThrow("Pass { encoding: 'buffer' } to kube.exec.");
  expect([(await exec('latin')).stdout, (await exec('find')).stdout]).toEqual(['caf\ufffd', outputs.find]);
  await expect(exec('tar', { encoding: 'hex' })).rejects.toThrow('is "utf8" or "buffer"');
});
