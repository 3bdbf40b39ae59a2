import { createHash } from 'node:crypto';
import { afterEach, expect, test, vi } from 'vitest';
import { download } from '#kube';
import { selfSigned, serve } from '../support/servers.ts';
import { standInProxy, standInSocks } from '../support/stand-in-proxies.ts';
import { downloadText } from '../../packages/kube/src/sources/download.ts';

afterEach(() => void vi.unstubAllEnvs());

const { signal } = new AbortController();
const outcomeOf = (downloading) => downloading.then(String, ({ code, message }) => `${code} ${message}`);
const redirect = (response, location) => response.writeHead(302, { location }).end();

const direct = { fetch: (source) => download(source, { signal }) };

test('a 503, a 429, a reset and a body that breaks off are tried again', async () => {
  const faults = [
    (response) => response.writeHead(503).end(),
    (response) => response.writeHead(429, { 'retry-after': '0' }).end(),
    (response) => response.destroy(),
    (response) => response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy()),
  ];
  const { url } = await serve((_request, response) =>
    (faults.shift() ?? (() => response.end('whole')))(response),
  );
  expect(await outcomeOf(download(url, { signal }))).toBe('whole');
});

test.each([
  ['a 404', (response) => response.writeHead(404).end(), 'the server answered 404 Not Found', 1],
  [
    'a Retry-After that is past the limit',
    (response) => response.writeHead(429, { 'retry-after': '3600' }).end(),
    'the server answered 429 Too Many Requests',
    1,
  ],
  ['a 502 that lasts', (response) => response.writeHead(502).end(), 'the server answered 502 Bad Gateway', 5],
  ['a circle of redirects', (response) => redirect(response, '/'), 'redirect count exceeded', 21],
])('%s is an error that names the URL, without its secrets', async (_name, answer, fault, requests) => {
  const handler = vi.fn((_request, response) => answer(response));
  const { url } = await serve(handler);
  const outcome = await outcomeOf(download(`${url.replace('//', '//me:100%@')}/a?token=hunter2`, { signal }));
  expect([outcome, handler.mock.calls.length]).toEqual([`DOWNLOAD_FAILED ${url}/a: ${fault}.`, requests]);
});

test('a certificate that nobody vouches for is refused', async () => {
  const { url } = await serve((_request, response) => response.end('x'), { tls: await selfSigned() });
  expect(await outcomeOf(download(url, { signal }))).toContain('self-signed certificate');
});

test.each([
  ['never answers', () => {}],
  ['never ends', (_request, response) => response.write('x')],
])('a server that %s is left at the time limit', async (_name, handler) => {
  const { url } = await serve(handler);
  expect(await outcomeOf(download(url, { signal }, { bytes: 99, ms: 200 }))).toBe(
    `DOWNLOAD_FAILED ${url}/: it took longer than 200ms.`,
  );
});

test.each([
  ['as an option', (url) => [url, { signal, credentials: { username: 'me', password: 'p@ss' } }]],
  ['in the URL', (url) => [url.replace('//', '//me:p%40ss@'), { signal }]],
])('credentials %s follow a redirect within their origin, and no further', async (_name, argsFor) => {
  const logins = [];
  const noting = (answer) =>
    serve((request, response) => {
      logins.push(request.headers.authorization);
      answer(request.url, response);
    });
  const other = await noting((_path, response) => response.end('found'));
  const { url } = await noting((path, response) => redirect(response, path === '/' ? '/moved' : other.url));
  const login = `Basic ${btoa('me:p@ss')}`;
  expect([await outcomeOf(download(...argsFor(url))), logins]).toEqual(['found', [login, login, undefined]]);
});

test.each([
  ['t0ken@', 't0ken:'],
  [':t0ken@', ':t0ken'],
])('the login %s is sent', async (written, sent) => {
  const { url } = await serve((request, response) => response.end(request.headers.authorization));
  expect(await outcomeOf(download(url.replace('//', `//${written}`), { signal }))).toBe(
    `Basic ${btoa(sent)}`,
  );
});

test('a login for plain HTTP beyond loopback is refused before any connection', async () => {
  expect(await outcomeOf(download('http://t0ken@files.invalid/a', { signal }))).toMatch(
    /^INVALID_OPTION the login for files\.invalid would go over plain HTTP/,
  );
});

test('a pin is of the bytes, in either case, and another content is refused with both sums', async () => {
  const { url } = await serve((request, response) => response.end(request.url));
  const sumOf = (text) => createHash('sha256').update(text).digest('hex');
  expect(await downloadText({ url: `${url}/a`, sha256: sumOf('/a').toUpperCase() }, direct)).toBe('/a');
  expect(await outcomeOf(download({ url: `${url}/b`, sha256: sumOf('/a') }, { signal }))).toBe(
    `DOWNLOAD_FAILED ${url}/b has the SHA-256 ${sumOf('/b')}, but ${sumOf('/a')} was expected.`,
  );
});

test.each([
  [Buffer.from('\uFEFFa: é', 'utf16le'), /^a: é$/],
  [Buffer.from('a: é', 'latin1'), /^DOWNLOAD_FAILED http:.* cannot be read: .*utf-8/],
  ['\uFEFF\n<!-- Sign in -->\n<html>', /^DOWNLOAD_FAILED http:.* answered with an HTML page/],
])('text is decoded as a file is, and a page is no text: case %#', async (body, outcome) => {
  const { url } = await serve((_request, response) => response.end(body));
  expect(await outcomeOf(downloadText(url, direct))).toMatch(outcome);
});

// 0.0.0.0 leads to loopback too, but proxy rules do not count it as such.
test.each([
  ['HTTP', standInProxy, '0.0.0.0'],
  ['SOCKS5', standInSocks, 'an address'],
])(
  'each hop takes the way that Helm would: through a proxy for %s, or past it',
  async (_name, start, tunnel) => {
    const { url: proxy, tunnels } = await start();
    const far = (await serve((_request, response) => response.end('found'))).url.replace(
      '127.0.0.1',
      '0.0.0.0',
    );
    const { url } = await serve((_request, response) => redirect(response, far));
    vi.stubEnv('HTTP_PROXY', proxy);
    for (const exemptions of ['10.0.0.0/8', '0.0.0.0/8']) {
      vi.stubEnv('NO_PROXY', exemptions);
      expect([await outcomeOf(download(url, { signal })), tunnels]).toEqual(['found', [tunnel]]);
    }
  },
);

test('a proxy that refuses is named as the cause', async () => {
  vi.stubEnv('HTTP_PROXY', (await standInProxy({ refusal: 403 })).url);
  vi.stubEnv('NO_PROXY', 'none');
  expect(await outcomeOf(download('http://0.0.0.0:2/a', { signal }))).toContain('Proxy response (403)');
});
