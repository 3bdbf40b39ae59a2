import { expect, test } from 'vitest';
import { ago, pod } from '../../../test/support/evidence.ts';
import { service } from '../../../test/support/objects.ts';
import { overdue, timedLog } from '../../../test/support/probes.ts';
import { diagnose } from '../src/diagnosis/diagnose.ts';

const WAITS = { container: { command: ['sh', '-c', 'until nc -z db 80 && nc -z bus 80; do sleep 1; done'] } };
const PROBED = { container: { readinessProbe: { exec: {} } } };
const servers = (bus) => [service('db'), pod('db', 'ready'), service('bus'), pod('bus', bus, PROBED)];
const STOPPED = 'Job/shop/check was stopped at its activeDeadlineSeconds of 20s';

test.each([
  [
    'a slow server',
    overdue(WAITS, servers('unready')),
    'job-deadline',
    'waited for Service/shop/bus, which had no ready pod',
  ],
  [
    'a server that has got ready since',
    overdue(WAITS, servers('ready'), timedLog([[6, 'bus is not there yet']])),
    'job-deadline',
    'waited for Service/shop/bus. Its log ends: bus is not there yet.',
  ],
  [
    'its own work',
    overdue(
      {},
      [],
      timedLog([
        [6, 'copied table 9'],
        [4, 'ERROR interrupted'],
      ]),
    ),
    'job-deadline',
    'still ran "main". Its log ends: copied table 9.',
  ],
  ['a server that crashes', overdue(WAITS, servers('crashed')), 'crash-loop', 'Pod/shop/bus crashes'],
])('a Job that is past its deadline has waited for %s', (_name, evidence, cause, words) => {
  const [found] = diagnose(evidence).findings;
  expect(found).toMatchObject({ cause, summary: expect.stringContaining(STOPPED) });
  expect(found.summary).toContain(words);
});

test('a server that has got ready only after the deadline is still what the Job waited for', () => {
  const others = servers('ready');
  others.at(-1).status.conditions[0].lastTransitionTime = ago(2);
  expect(diagnose(overdue(WAITS, others)).findings[0].summary).toContain(
    'Service/shop/bus, which had no ready pod',
  );
});

test.each([
  ['FailureTarget', 'may-heal'],
  ['Failed', 'hopeless'],
])('a Job with the condition %s is %s', (type, outlook) => {
  const evidence = overdue();
  evidence.objects[0].status.conditions[0].type = type;
  expect(diagnose(evidence).findings).toMatchObject([{ cause: 'job-deadline', outlook }]);
});
