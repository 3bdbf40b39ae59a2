import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesBeforeExit, tellingLines } from '../src/diagnosis/logs/decisive.ts';
import { readLines } from '../src/diagnosis/logs/lines.ts';
import { addressesInLog, addressesInSpec, listenersIn } from '../src/diagnosis/wiring/addresses.ts';

const decisive = (lines) => tellingLines(readLines(lines.join('\n')))[0]?.text;
const times = (count, line) => Array.from({ length: count }, () => line);

test.each([
  [
    'a usage text',
    ['unknown flag: --old', 'Usage:', ...times(40, '  --retry   what to do on an error')],
    'unknown flag: --old',
  ],
  [
    'an error after the usage',
    ['usage: app [-h]', '  -h  help', 'app: error: unrecognized arguments: -x'],
    'app: error: unrecognized arguments: -x',
  ],
  [
    "Java's causes",
    [
      'ERROR Application run failed',
      'x.BeanException: cannot create bean',
      ...times(30, '\tat x.Error.run(X.java:1)'),
      'Caused by: x.Y: pool is closed',
      '\t... 20 more',
    ],
    'Caused by: x.Y: pool is closed',
  ],
  [
    "Python's traceback",
    [
      'Traceback (most recent call last):',
      '  File "a.py", line 1, in <module>',
      '    raise Error("invalid")',
      "KeyError: 'TOKEN'",
    ],
    "KeyError: 'TOKEN'",
  ],
  [
    "Go's panic",
    ['panic: no bucket is set', '', 'goroutine 1 [running]:', 'main.fail(0xc0)', '\t/src/main.go:9 +0x1'],
    'no bucket is set',
  ],
  [
    'JSON',
    [
      '{"level":"error","ts":1,"msg":"open store","error":"disk is full"}',
      '{"level":"info","msg":"errors are flushed"}',
    ],
    'open store: disk is full',
  ],
  ["pino's numbers", ['{"level":50,"msg":"bad key","pid":1}', '{"level":30,"msg":"bye"}'], 'bad key'],
  [
    'logfmt',
    ['ts=1 level=error msg="bad \\"mode\\"" err="unknown value"', 'ts=2 level=info msg=done'],
    'bad "mode": unknown value',
  ],
  [
    'klog',
    [
      'E0102 10:00:00.000001       1 main.go:7] no lease',
      'I0102 10:00:01.000001       1 main.go:9] failed over',
    ],
    'no lease',
  ],
  ['colours and a time', ['\u001b[31m2026-01-02 10:00:00,1 ERROR\u001b[0m port is taken\r'], 'port is taken'],
  ['a farewell', ['ERROR licence has expired', 'FATAL exiting'], 'licence has expired'],
  ['a message of two lines', ['Error: bad settings:', '  size is zero'], 'bad settings: size is zero'],
  [
    'a healthy start',
    ['INFO starting, 0 errors', 'WARN option x is deprecated and not supported', 'listening on :80'],
    undefined,
  ],
])('finds the line that matters in %s', (_name, lines, expected) => {
  expect(decisive(lines)).toBe(expected);
});

test.each([
  ['dial tcp: lookup db.shop.svc on 10.96.0.10:53: no such host', ['db.shop.svc unresolved']],
  ['getaddrinfo ENOTFOUND cache', ['cache unresolved']],
  ["wget: bad address 'api:8080'", ['api:8080 unresolved']],
  ['connect ECONNREFUSED 10.96.3.4:6379', ['10.96.3.4:6379 unreached']],
  [
    'connection to server at "db" (10.96.0.9), port 5432 failed: Connection refused',
    ['db:5432 unreached', '10.96.0.9 unreached'],
  ],
  ['store.go:42 timed out at 10:20:30', []],
  ['using db:5432', []],
  ['cannot resolve the address of the leader', []],
])('finds the addresses in %s', (text, expected) => {
  const found = addressesInLog([{ text }]).map(
    ({ host, port, state }) => `${host}${port ? `:${port}` : ''} ${state}`,
  );
  expect(found).toEqual(expected);
});

test('finds the hosts in a command and in variables, and no login', () => {
  const env = [
    { name: 'DB_HOST', value: 'db' },
    { name: 'DB_PORT', value: '5432' },
    { name: 'QUEUE', value: 'amqp://me:pass@bus:5672/x' },
  ];
  const found = addressesInSpec({
    command: ['sh', '-c', 'until nc -z -w 2 "$DB_HOST" $DB_PORT; do :; done'],
    env,
  });
  expect(found.map(({ host, port, source }) => `${host}:${port} in ${source}`)).toEqual([
    'db:5432 in its command',
    'db:5432 in its variable DB_HOST',
    'bus:5672 in its variable QUEUE',
  ]);
});

test.each([
  ['10:00:01 listening on :8080', [[undefined, 8080]]],
  ['Server running at http://127.0.0.1:3000/', [['127.0.0.1', 3000]]],
  ['Tomcat started on port(s): 8081 (http)', [[undefined, 8081]]],
  ['accepting connections on port 9000', [[undefined, 9000]]],
  ['configured, Listen 80', [[undefined, 80]]],
  ['listening on [::]:443', [['[::]', 443]]],
  ['ERROR cannot listen on :80', []],
  ['started at 2026-01-02 10:20:30', []],
  ['starting the client on db:5432', []],
])('finds where it listens in %s', (line, expected) => {
  expect(listenersIn(readLines(line)).map(({ host, port }) => [host, port])).toEqual(expected);
});

test('reads any log without throwing, and keeps no line of over 2,000 characters', () => {
  const line = fc.oneof(fc.string({ unit: 'binary' }), fc.json(), fc.constant('a.'.repeat(3000)));
  const holds = (lines) => {
    const read = readLines(lines.join('\n'));
    addressesInLog(tellingLines(read));
    expect(read.filter(({ text }) => text.length > 2000)).toEqual([]);
  };
  fc.assert(fc.property(fc.array(line), holds), { seed: 1 });
});

test.each(['Z', '+08:00', '-0330', ' +0800'])(
  'the time of a line is left out, with the offset "%s"',
  (offset) => {
    expect(readLines(`2026-01-01T20:00:00.123${offset} no route`)).toEqual([
      { level: undefined, text: 'no route' },
    ]);
  },
);

test.each([
  [
    'an error that it has survived',
    ['ERROR no such host: otel', 'INFO server started', 'too many seats'],
    ['too many seats'],
  ],
  [
    'one, before a line that names no fault',
    ['ERROR no such host: otel', 'INFO server started', 'seats: 9 of 5'],
    [],
  ],
  [
    'one, before a failure that names no cause',
    ['WARN open /key: permission denied', 'INFO starting', 'ERROR crypto has failed'],
    ['crypto has failed', 'open /key: permission denied'],
  ],
  [
    'tidying up',
    ['ERROR the key is invalid', 'INFO stopping the running workers', 'bye'],
    ['the key is invalid'],
  ],
  [
    'a last line that only gets on',
    ['ERROR the key is invalid', 'INFO starting', 'FATAL exiting'],
    ['the key is invalid'],
  ],
])('before an exit, weighs %s', (_name, lines, expected) => {
  expect(linesBeforeExit(readLines(lines.join('\n'))).map(({ text }) => text)).toEqual(expected);
});

test.each([
  ['the seat count is invalid', ['the seat count is invalid']],
  ['start timed out', ['no such host: db', 'start timed out']],
])('an error long before the last line "%s"', (last, expected) => {
  const lines = readLines(`ERROR no such host: db\n${last}`, [0, 9000]);
  expect(linesBeforeExit(lines).map(({ text }) => text)).toEqual(expected);
});
