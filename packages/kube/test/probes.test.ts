import { describe, expect, test } from 'vitest';
import { ago, event, evidenceFor, pod } from '../../../test/support/evidence.ts';
import { service } from '../../../test/support/objects.ts';
import { killed, listening, LOADING, REFUSED, timedLog, unready } from '../../../test/support/probes.ts';
import { diagnose } from '../src/diagnosis/diagnose.ts';
import { knowsLess } from '../src/diagnosis/pod-reader.ts';
import { parseSocketTable } from '../src/diagnosis/wiring/socket-table.ts';

const first = (evidence) => {
  const [found] = diagnose(evidence).findings;
  return `${found.cause} ${found.outlook}: ${found.summary} ${found.hint}`;
};
const get = (port) => ({ httpGet: { port } });
const NO_VERDICT = /^readiness-probe slow: Pod\/shop\/web is not ready/;
const STARTING = timedLog([
  [30, 'starting'],
  [3, 'loading part 2 of 9'],
]);

describe('a probe that runs a command', () => {
  const EXEC =
    'errored and resulted in unknown state: rpc error: code = Unknown desc = failed to exec in container';
  const after = (message) =>
    first(
      unready({ exec: { command: ['check'] } }, '', {
        events: [event('Pod/web', 'Unhealthy', `Readiness probe ${message}`)],
      }),
    );

  test.each([
    'failed: sh: curl: not found',
    'failed: /bin/sh: 1: curl: not found',
    'failed: /health.sh: line 3: curl: command not found',
    'failed: sh: 1: exec: curl: not found',
  ])('lacks its program after "%s"', (message) => {
    expect(after(message)).toContain('the image has no program "curl"');
  });

  test("quotes only the end of the runtime's error", () => {
    const cause = 'exec: "check": executable file not found in $PATH';
    expect(
      after(`${EXEC}: OCI runtime exec failed: exec failed: unable to start container process: ${cause}`),
    ).toContain(`no program "check". The readiness probe of "main" (check) fails: ${cause}`);
  });

  test('is not wrong because its command has not found something', () => {
    expect(after('failed: ERROR database shop: not found')).toMatch(NO_VERDICT);
  });

  test.each([
    'failed to load task: no running task found: task 5f1c not found: not found',
    'container is in CONTAINER_EXITED state',
    'cannot exec in a stopped container',
  ])('has not failed where its container had just ended: %s', (why) => {
    expect(after(`${EXEC}: ${why}`)).toContain(
      'is not ready: the readiness probe of "main" (check) has not passed yet',
    );
  });
});

describe('a probe that is refused', () => {
  test.each([
    [81, 'listening on :80', /^readiness-probe may-heal.*wrong.*listens on port 80/],
    [81, '', /^readiness-probe slow.*probably.*wrong.*declares only port 80/],
    [80, 'listening on 127.0.0.1:80', /^readiness-probe may-heal.*wrong.*0\.0\.0\.0/],
    [80, 'loading the index', NO_VERDICT],
    [80, 'serving metrics on :9090', NO_VERDICT],
  ])(
    'on port %i is compared with the log "%s", where the pod cannot be looked into',
    (port, log, expected) => {
      expect(first(unready(get(port), REFUSED, { logs: { web: log } }))).toMatch(expected);
    },
  );

  test.each([
    [
      'on loopback',
      80,
      listening([[80, '127.0.0.1']]),
      /^readiness-probe may-heal.*only on 127.0.0.1:80.*0\.0\.0\.0/,
    ],
    ['on loopback while it sets itself up', 80, { ...listening([[80, '[::1]']]), ...STARTING }, NO_VERDICT],
    [
      'elsewhere than its log says',
      80,
      { ...listening([7311]), logs: { web: 'listening on :80' } },
      /wrong.*port 7311, and not on 80/,
    ],
    ['on its declared port', 81, listening([80]), /^readiness-probe may-heal.*Use port 80,/],
    [
      'on another port while it starts',
      80,
      { ...listening([7311]), ...STARTING },
      /not ready.*listens only on port 7311/,
    ],
    ['on a port that the kernel has chosen', 80, listening([41_234]), NO_VERDICT],
    [
      'for a debugger',
      80,
      { ...listening([5005]), container: { args: ['-agentlib:jdwp=address=5005'] } },
      NO_VERDICT,
    ],
    [
      'for its peers, while it waits',
      81,
      { ...listening([4369]), logs: { web: 'waiting for the schema' } },
      /^readiness-probe slow.*probably/,
    ],
    ['nowhere', 80, listening([]), /not ready.*listens on no TCP port/],
    ['there by now, whatever it declares', 81, listening([81]), NO_VERDICT],
    ['on a port that was tried, when this one was not', 80, listening([3000], { tried: [3000] }), NO_VERDICT],
  ])('where the pod listens %s', (_name, port, more, expected) => {
    expect(first(unready(get(port), REFUSED, more))).toMatch(expected);
  });

  test('may be a command, which reaches loopback', () => {
    const probe = { exec: { command: ['nc', '-z', 'localhost', '81'] } };
    expect(first(unready(probe, '', listening([[81, '127.0.0.1']])))).toMatch(NO_VERDICT);
    expect(first(unready(probe, '', listening([[80, '127.0.0.1']])))).toMatch(/wrong.*Use port 80,/);
  });

  test('may be a command that asks another host', () => {
    const probe = { exec: { command: ['pg_isready', '-h', 'db', '-p', '5432'] } };
    expect(first(unready(probe, 'no response', listening([80])))).toMatch(NO_VERDICT);
  });

  test.each([
    [1, /wrong.*port 7311/],
    [9, /it times out/],
  ])('and then times out %i times', (count, expected) => {
    const evidence = unready(get(80), REFUSED, listening([7311]));
    evidence.events[0].count = 8;
    evidence.events.push(event('Pod/web', 'Unhealthy', 'Readiness probe failed: i/o timeout', { count }));
    expect(first(evidence)).toMatch(expected);
  });

  test('is not the startup probe, once that has passed', () => {
    const evidence = unready(get(80), 'statuscode: 404', { container: { startupProbe: get(80) } });
    evidence.events.push(
      event('Pod/web', 'Unhealthy', `Startup probe failed: ${REFUSED}`, { lastTimestamp: ago(28) }),
    );
    expect(first(evidence)).toMatch(/^readiness-probe.*no such path/);
  });
});

test.each([
  ['has lasted', { seconds: 15 }, /wrong.*no such path/],
  ['has only begun', { seconds: 14 }, NO_VERDICT],
  ['comes from a server that is still starting', STARTING, NO_VERDICT],
  [
    'is all that the server logs',
    timedLog([
      [30, 'starting'],
      [6, '10.0.0.1:4001 "GET /healthz" 404'],
      [3, '10.0.0.1:4002 "GET /healthz" 404'],
    ]),
    /wrong.*no such path/,
  ],
])('a 404 that %s', (_name, more, expected) => {
  expect(first(unready(get(80), 'HTTP probe failed with statuscode: 404', more))).toMatch(expected);
});

test.each([
  [11, true],
  [3, false],
])('a last line of %i s ago is quoted: %s', (seconds, isQuoted) => {
  const evidence = unready(get(80), 'statuscode: 503', timedLog([[seconds, 'health is yellow']]));
  expect(first(evidence).includes('Its log says: health is yellow')).toBe(isQuoted);
});

describe('a probe that kills its container', () => {
  const FAREWELL = [4.5, 'KeyboardInterrupt: error: cannot go on'];

  test.each([
    [
      'startup',
      /^startup-probe may-heal.*allows it only 20s.*part 2 of 9\. Raise the startupProbe's failureThreshold/,
    ],
    ['liveness', /^liveness-probe may-heal.*allows it only 20s.*with a startupProbe/],
  ])('is the cause while the log advances: %s', (type, expected) => {
    const said = first(killed(type, REFUSED, timedLog([...LOADING, FAREWELL])));
    expect(said).toMatch(expected);
    expect(said).not.toMatch(/cache type|Interrupt/);
  });

  test('is still the cause once the kubelet has stopped sending events', () => {
    expect(first(killed('startup', REFUSED, { killedAgo: 100, ...timedLog(LOADING) }))).toMatch(
      /allows it only 20s/,
    );
  });

  test.each([
    [
      'has gone quiet',
      [
        [25, 'starting'],
        [22, 'loaded'],
      ],
      /is restarted because.*Its log says: loaded/,
    ],
    [
      'repeats itself',
      [
        [25, 'tick'],
        [15, 'tick'],
        [7, 'tick'],
      ],
      /is restarted because/,
    ],
    [
      'waits for something else',
      [
        [25, 'starting'],
        [7, 'waiting for the schema (4)'],
      ],
      /is restarted because.*the schema/,
    ],
    ['ends in an error', [...LOADING, [6, 'ERROR the index is corrupt']], /is restarted because.*is corrupt/],
  ])('is not called too short where the log %s', (_name, lines, expected) => {
    const said = first(killed('liveness', REFUSED, timedLog([...lines, FAREWELL])));
    expect(said).toMatch(expected);
    expect(said).not.toContain('Interrupt');
  });

  test('may also be aimed at the wrong address, although the log advances', () => {
    const more = { ...timedLog(LOADING), ...listening([[80, '127.0.0.1']]) };
    expect(first(killed('startup', REFUSED, more))).toMatch(
      /only on 127.0.0.1:80.*failureThreshold.*0\.0\.0\.0:80/,
    );
  });

  test('is compared with where the container listened before it was killed', () => {
    expect(first(killed('liveness', REFUSED, listening([7311])))).toMatch(/wrong.*listens on port 7311/);
  });
});

test.each([
  [[7311], /^service-port.*sends to port 5432.*listens on port 7311.*targetPort/],
  [[[5432, '127.0.0.1']], /^service-port.*only on 127.0.0.1:5432/],
  [[5432], /^crash-loop/],
])("a Service's targetPort is compared with where its pod listens: %j", (ports, expected) => {
  const db = [
    service('db', { ports: [{ port: 5432 }] }),
    pod('db', 'ready', { container: { ports: [{ containerPort: 1 }] } }),
  ];
  const logs = { web: 'ERROR cannot connect to db:5432' };
  expect(first(evidenceFor([pod('web', 'crashed'), ...db], { logs, ...listening(ports, {}, 'db') }))).toMatch(
    expected,
  );
});

test("reads the kernel's list of sockets", () => {
  const ANY6 = '0'.repeat(32);
  const rows = [
    ['0100007F:1F90', '0A'],
    ['00000000:0050', '0A'],
    ['0100007F:0050', '0A'],
    ['0500F40A:C350', '01'],
    [`${ANY6}:01BB`, '0A'],
    ['00000000000000000000000001000000:0BB8', '0A'],
    ['0000000000000000FFFF00000100007F:1388', '0A'],
  ].map(([local, state], index) => `   ${index}: ${local} 00000000:0000 ${state} 00000000:00000000`);
  expect(parseSocketTable(['  sl  local_address rem_address   st', ...rows].join('\n'))).toEqual([
    { port: 80 },
    { port: 443 },
    { port: 3000, loopback: '[::1]' },
    { port: 5000, loopback: '127.0.0.1' },
    { port: 8080, loopback: '127.0.0.1' },
  ]);
  expect(parseSocketTable('cat: not found')).toBeUndefined();
});

test.each([
  ['has just restarted', [], 2, true],
  ['has restarted, and listens as before', [80, 81], 2, true],
  ['is shutting down', [], 30, true],
  ['has closed a port for good', [80], 30, false],
  ['has opened one more', [80, 81, 82], 2, false],
])('a look at a container that %s', (_name, ports, upSeconds, isDropped) => {
  const look = (some, seconds) => ({ listeners: some.map((port) => ({ port })), upSeconds: seconds });
  expect(knowsLess(look(ports, upSeconds), look([80, 81], 20))).toBe(isDropped);
});
