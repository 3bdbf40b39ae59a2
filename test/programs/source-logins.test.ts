import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { plan, render } from 'slipway';
import { helmChart, kubectlApply } from 'slipway/steps';
import { withLoginGuard } from '../../packages/helm/src/chart/login-guard.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { serve } from '../support/servers.ts';

const credentials = { username: 'me', password: 't0ken' };
const PLAIN = 'the login for a.invalid would go over plain HTTP';
const ARGV = /would show in .*argv/;
const kustomizing = (resource) => ({
  kustomize: folderWith({ 'kustomization.yaml': { resources: [resource] } }),
});
const depending = (repository) => ({
  chart: chartWith(
    {},
    {
      'Chart.yaml': {
        apiVersion: 'v2',
        name: 'a',
        version: '1.0.0',
        dependencies: [{ name: 'b', version: '1', repository }],
      },
    },
  ),
  args: ['--dependency-update'],
});

test.each([
  ['manifests', kubectlApply, { from: 'http://t0ken@a.invalid/a.yaml' }, PLAIN],
  ['a part of a kustomization', kubectlApply, kustomizing('http://t0ken@a.invalid/a.yaml'), PLAIN],
  ['a repository', helmChart, { repo: 'http://a.invalid', chart: 'a', credentials }, PLAIN],
  ["a chart's URL", helmChart, { chart: 'http://a.invalid/a.tgz', credentials }, PLAIN],
  ['a registry', helmChart, { chart: 'oci://t0ken@a.invalid/a', args: ['--plain-http'] }, PLAIN],
  ['values', helmChart, { chart: chartWith({}), valuesFiles: 'http://me:t0ken@a.invalid/v.yaml' }, PLAIN],
  ['a dependency', helmChart, depending('http://t0ken@a.invalid'), PLAIN],
  ['a kustomization', kubectlApply, { kustomize: 'https://t0ken@127.0.0.1:1/a.git' }, ARGV],
  ['a base', kubectlApply, kustomizing('https://t0ken@127.0.0.1:1/a.git'), ARGV],
  ['a flag', helmChart, { chart: chartWith({}), args: ['-f', 'https://t0ken@127.0.0.1:1/v.yaml'] }, ARGV],
  ['a plugin', helmChart, { chart: 'git+https://t0ken@127.0.0.1:1/a' }, ARGV],
])('a login that would leak is refused: %s', async (_name, step, options, said) => {
  const error = await render(plan('p', { steps: [step('a', options)] })).catch((thrown) => thrown);
  expect([error.code, error.message]).toEqual(['INVALID_OPTION', expect.not.stringContaining('t0ken')]);
  expect(error.message).toMatch(said);
});

test('the guard passes on a request that has no login, and its answer as it is', async () => {
  const { url } = await serve(({ url: path }, response) =>
    response.writeHead(302, { location: '/b' }).end(path),
  );
  const answer = await withLoginGuard(new AbortController().signal, async ({ HTTP_PROXY }) => {
    const response = await new Promise((resolve) =>
      request(HTTP_PROXY, { path: `${url}/a?b` }, resolve).end(),
    );
    return [response.statusCode, response.headers.location, await text(response)];
  });
  expect(answer).toEqual([302, '/b', '/a?b']);
});
