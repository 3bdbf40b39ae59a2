import { createHash } from 'node:crypto';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { sensitive } from 'slipway';
import { configMap, kubectlApply, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { deployment, PROBED } from '../support/objects.ts';
import { actionsIn } from '../support/ways.ts';

const cluster = useCluster();
const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

describe.concurrent('a configMap step', () => {
  test('stores what kubectl does, byte for byte, and then changes nothing', async ({ expect }) => {
    const { install, diff, kube, kubectl, namespace } = cluster();
    const cwd = folderWith({
      'conf/bom.toml': '\uFEFFa = 1\r\nb = "é 🚢"\r\n',
      'conf/utf-16.txt': Buffer.from('\uFEFFa = 1\r\n', 'utf16le'),
      'conf/latin-1.txt': Buffer.from('café', 'latin1'),
      'conf/empty': '',
      'conf/.hidden': 'a: $NAME ${NAME} {{ .Values }}\n\n  ',
      'conf/controls': everyByte.toString('latin1'),
      'conf/breaks': 'a \u0085 b \u2028 c \u2029 d \uFEFF \uFFFE \uFFFF',
      'conf/logo.png': everyByte,
      'conf/nested/left-out': '',
      'my folder/plain': '0644',
    });
    symlinkSync('../my folder/plain', join(cwd, 'conf/link'));
    symlinkSync('my folder/plain', join(cwd, 'linked'));
    const files = ['conf', 'linked', 'renamed=my folder/plain'];
    const step = configMap('ours', { files, data: { given: 'on', constructor: '' }, labels: { a: 'b' } });
    const { outputs, warnings } = await install([step], { cwd, outputs: { step } });
    // kubectl takes a link only if it is named.
    const flags = [...[...files, 'conf/link'].map((one) => `--from-file=${one}`), '--from-literal=given=on'];
    await kubectl(['create', 'configmap', 'theirs', ...flags, '--from-literal=constructor='], { cwd });

    const [ours, { data, binaryData }] = [
      await kube.get('configmap/ours'),
      await kube.get('configmap/theirs'),
    ];
    expect([{ ...ours.data }, ours.binaryData, ours.metadata.labels]).toEqual([data, binaryData, { a: 'b' }]);
    expect(Buffer.from(ours.binaryData['logo.png'], 'base64')).toEqual(everyByte);
    const keys = Object.keys({ ...data, ...binaryData }).toSorted();
    expect(outputs.step).toEqual({ name: 'ours', namespace, keys });
    expect([ours.data.link, warnings]).toEqual(['0644', []]);
    expect(actionsIn(await diff([step], { cwd }))).toEqual({});
  });

  test('drops keys and rolls its readers, refuses before any change, and goes with down', async ({
    expect,
  }) => {
    const { install, attempt, diff, remove, status, kube, names } = cluster();
    const cwd = folderWith({ 'conf/a': 'text', 'conf/b': everyByte, 'conf/c': 'text' });
    const token = task('token', { with: { token: sensitive('a-secret-token') }, run: ({ token }) => token });
    const settings = configMap('settings', { files: 'conf', data: { token } });
    const container = { ...PROBED, envFrom: [{ configMapRef: { name: 'settings' } }] };
    const steps = [
      kubectlApply('web', { objects: [deployment('web', { container })], after: [settings] }),
      kubectlApply('other', { objects: [deployment('other', { container: PROBED })], restartOn: [settings] }),
    ];
    const generations = async () =>
      (await kube.list('deployments')).map(({ metadata }) => metadata.generation);
    await install(steps, { cwd });

    writeFiles(cwd, { 'conf/a': everyByte, 'conf/b': 'text' });
    rmSync(join(cwd, 'conf/c'));
    const changes = await diff(steps, { cwd });
    expect(actionsIn(changes)).toMatchObject({ 'ConfigMap/settings': 'update', 'Deployment/web': 'update' });
    expect(JSON.stringify(changes)).not.toContain('a-secret-token');
    await install(steps, { cwd });
    await install(steps, { cwd });
    const { data, binaryData } = await kube.get('configmap/settings');
    expect([data, binaryData]).toEqual([
      { b: 'text', token: 'a-secret-token' },
      { a: everyByte.toString('base64') },
    ]);
    expect(await generations()).toEqual([2, 2]);
    expect((await status(steps, { cwd })).find(({ id }) => id === 'settings').state).toBe('ready');

    writeFiles(cwd, { 'conf/b (copy)': '' });
    const { error, started } = await attempt(steps, { cwd });
    expect([error.message, started]).toEqual([expect.stringContaining('gives the key "b (copy)"'), []]);
    rmSync(join(cwd, 'conf'), { recursive: true });
    await remove(steps, { cwd });
    expect(await names('configmaps')).toEqual([]);
  });

  test.for([
    ['text', Buffer.alloc(2 ** 20, 'a line\n')],
    ['random bytes', createHash('shake256', { outputLength: 2 ** 20 }).digest()],
    ['zeros', Buffer.alloc(2 ** 20)],
  ])('takes all of 1 MiB of %s', async ([, bytes], { expect }) => {
    const { install, kube } = cluster();
    await install([configMap('large', { files: 'file' })], { cwd: folderWith({ file: bytes }) });
    const { data, binaryData } = await kube.get('configmap/large');
    expect((data ? Buffer.from(data.file) : Buffer.from(binaryData.file, 'base64')).equals(bytes)).toBe(true);
  });
});
