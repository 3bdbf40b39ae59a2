import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bundleOf, canBundle } from '../support/bundle.ts';
import { planFile } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { chartRepository } from '../support/repository.ts';

const signed = (name) => readFileSync(join('test/support/signed', name));

test.runIf(canBundle)(
  "a bundle needs no repository or keyring, and follows its tsconfig's paths",
  async () => {
    const { url: repository, put, stop } = await chartRepository();
    const demo = [{ apiVersion: 'v2', name: 'demo', version: '1.0.0', urls: ['demo-1.0.0.tgz'] }];
    put({ 'index.yaml': { apiVersion: 'v1', entries: { demo } } });
    for (const name of ['demo-1.0.0.tgz', 'demo-1.0.0.tgz.prov']) put({ [name]: signed(name) });
    const dependencies = [{ name: 'demo', version: '1.0.0', repository }];
    const cwd = folderWith({
      'top/Chart.yaml': { apiVersion: 'v2', name: 'top', version: '1.0.0', dependencies },
      'keys.gpg': signed('signer.gpg'),
      'tsconfig.json': {
        compilerOptions: { paths: { '@lib/*': ['./gone/*', './lib/*'], slipway: ['./lib/repo.ts'] } },
      },
      'lib/repo.ts': `export const repo: string = '${repository}';`,
      'plan.ts': planFile(`import { repo } from '@lib/repo';
      export default plan('p', { steps: [
        helmChart('depending', { chart: './top', args: ['--dependency-update'] }),
        helmChart('verified', { repo, chart: 'demo', args: ['--verify', '--keyring=keys.gpg'] }),
      ] });`),
    });
    const { file } = await bundleOf(cwd, [], {
      HELM_CACHE_HOME: folderWith(),
      HELM_CONFIG_HOME: folderWith(),
    });
    stop();
    rmSync(cwd, { recursive: true });
    const env = { SLIPWAY_CACHE: folderWith(), SLIPWAY_SOURCE_CACHE: folderWith() };
    const { stdout } = await execa(file, ['render'], { env });
    expect(stdout.match(/(?<=^ {2}name: )\w+/gm)).toEqual(['depending', 'verified']);
  },
);
