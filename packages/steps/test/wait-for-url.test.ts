import { expect, test } from 'vitest';
import { plan } from 'slipway';
import { waitFor } from 'slipway/steps';
import { attempt, start } from '../../../test/support/runs.ts';
import { freePort, serve } from '../../../test/support/servers.ts';
import { timingOut } from '../../../test/support/timeouts.ts';

const planOf = (options) => plan('p', { steps: [], outputs: { answer: waitFor('w', options) } });

test('outlasts a closed port and a 503, and needs no cluster', async () => {
  const port = await freePort();
  const running = start(planOf({ url: `http://127.0.0.1:${port}/health` }));
  await running.progress(/does not answer: connect ECONNREFUSED/);
  let requests = 0;
  await serve((_, response) => response.writeHead(++requests < 3 ? 503 : 200).end('fine'), { port });
  expect((await running.ended).outputs.answer).toMatchObject({ status: 200, body: 'fine' });
  expect(requests).toBe(3);
});

test('yields what until returns, even a zero', async () => {
  const { url } = await serve((_, response) => response.writeHead(401).end('{"queue":0}'));
  expect((await attempt(planOf({ url, until: ({ body }) => JSON.parse(body).queue }))).outputs.answer).toBe(
    0,
  );
});

test('at the deadline, says what came back, without the credentials', async () => {
  const { url } = await serve((_, response) => response.writeHead(502).end());
  const { error } = await timingOut(
    3000,
    () => start(planOf({ url: `${url.replace('//', '//me:hunter22@')}/x?token=abc`, timeout: '3s' })),
    (running) => running.progress(/answers 502/),
  );
  expect(error).toMatchObject({
    code: 'NOT_READY',
    message: `Step "w" (waitFor) failed: timed out after 3s: ${url}/x answers 502`,
  });
});
