import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expectedDiagnosis, FAULTS } from '../../../test/support/faults.ts';
import { CAUSES } from '../src/diagnosis/case/causes.ts';
import { diagnose } from '../src/diagnosis/diagnose.ts';
import { Patience } from '../src/diagnosis/patience.ts';

/** Evidence that the kind suite recorded from a real cluster. */
const recorded = (name) => JSON.parse(readFileSync(`test/recordings/${name}.json`, 'utf8'));
const causesIn = (evidence) => diagnose(evidence).findings.map(({ cause }) => cause);
const first = (evidence, kind) => evidence.objects.find((object) => object.kind === kind);

test.for(FAULTS)('the recording of $name is $cause, and nothing else', (fault) => {
  const { findings, isAtWork } = diagnose(recorded(fault.name));
  expect(findings).toMatchObject([{ ...expectedDiagnosis(fault, expect), outlook: fault.outlook }]);
  expect(isAtWork).toBe(fault.outlook === 'slow');
});

test.for(FAULTS)('without events and logs, %# is still judged by no other cause', (fault) => {
  const thinner = {
    'liveness-probe': 'crash-loop',
    'post-start-fails': 'crash-loop',
    'post-start-hangs': 'not-started',
    'unbound-claim': 'unschedulable',
    'shared-volume': 'crash-loop',
    'absent-peer': 'readiness-probe',
  };
  const causes = causesIn({ ...recorded(fault.name), events: [], logs: {} });
  expect(causes.filter((cause) => cause !== fault.cause && cause !== thinner[fault.name])).toEqual([]);
});

test('the default service account is waited for, since the cluster makes it', () => {
  const evidence = JSON.parse(JSON.stringify(recorded('service-account')).replaceAll('robot', 'default'));
  expect(diagnose(evidence).findings).toMatchObject([{ cause: 'missing-service-account', outlook: 'slow' }]);
});

test('so it is where a pod of the step is refused for it', () => {
  const obstacle = 'pods "p" is forbidden: error looking up service account shop/default: not found';
  const evidence = { ...recorded('service-account'), suspects: { obstacle } };
  expect(diagnose(evidence).findings).toMatchObject([{ cause: 'missing-service-account', outlook: 'slow' }]);
});

test.each([
  [0, 'slow'],
  [60_000, 'may-heal'],
])('the default scheduler gets a minute: %i ms later, its absence is %s', (later, outlook) => {
  const evidence = recorded('no-scheduler');
  first(evidence, 'Pod').spec.schedulerName = 'default-scheduler';
  evidence.now += later;
  expect(diagnose(evidence).findings).toMatchObject([{ cause: 'no-scheduler', outlook }]);
});

describe('what has been overtaken is dropped', () => {
  test('a FailedMount, once the Secret is there', () => {
    const evidence = recorded('missing-secret');
    expect(evidence.events.map(({ reason }) => reason)).toContain('FailedMount');
    const secret = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'tls', namespace: first(evidence, 'Pod').metadata.namespace },
    };
    expect(diagnose({ ...evidence, objects: [...evidence.objects, secret], missing: [] })).toEqual({
      findings: [],
      isAtWork: true,
    });
  });

  test('the pods of an older ReplicaSet', () => {
    const evidence = recorded('invalid-image');
    first(evidence, 'Deployment').metadata.annotations['deployment.kubernetes.io/revision'] = '2';
    expect(causesIn(evidence)).toEqual([]);
  });

  test('a crash, once the container has run for longer', () => {
    const evidence = recorded('crash');
    const [status] = first(evidence, 'Pod').status.containerStatuses;
    status.lastState = { terminated: status.state.terminated ?? status.lastState.terminated };
    status.state = { running: { startedAt: new Date(evidence.now).toISOString() } };
    expect(causesIn(evidence)).toEqual(['crash-loop']);
    expect(causesIn({ ...evidence, now: evidence.now + 30_000 })).toEqual(['readiness-probe']);
  });

  test('an evicted pod that has been replaced is no reason to give up', () => {
    const evidence = recorded('readiness-probe');
    const live = first(evidence, 'Pod');
    // A stand-in, since an eviction takes a minute to provoke.
    const status = {
      phase: 'Failed',
      reason: 'Evicted',
      message: 'Usage of EmptyDir volume "tmp" exceeds the limit "1Mi".',
    };
    const evicted = { ...live, metadata: { ...live.metadata, name: 'old', uid: 'old' }, status };
    const outlookWith = (objects) =>
      diagnose({ ...evidence, objects }).findings.find(({ cause }) => cause === 'evicted').outlook;
    expect(outlookWith([...evidence.objects, evicted])).toBe('slow');
    expect(outlookWith(evidence.objects.map((object) => (object === live ? evicted : object)))).toBe(
      'may-heal',
    );
  });

  test('a refusal that a dry run no longer meets is no reason to give up', () => {
    const evidence = recorded('pod-security');
    expect(
      diagnose({ ...evidence, admitted: [first(evidence, 'ReplicaSet').metadata.uid] }).findings,
    ).toMatchObject([{ outlook: 'slow' }]);
  });
});

test("where Secrets may not be read, the kubelet's word is taken", () => {
  expect(causesIn({ ...recorded('missing-secret'), missing: [] })).toEqual(['missing-secret']);
});

test('a Secret for a volume that no container mounts is not missed', () => {
  const evidence = recorded('missing-secret');
  first(evidence, 'Pod').spec.containers[0].volumeMounts = [];
  expect(causesIn({ ...evidence, events: [] })).toEqual([]);
});

test('root causes come first, and what is only slow last', () => {
  const parts = ['readiness-probe', 'crash', 'missing-secret'].map(recorded);
  const joined = (pick) => parts.flatMap(pick);
  const evidence = {
    ...parts[0],
    suspects: { objects: joined((part) => part.suspects.objects) },
    objects: joined((part) => part.objects),
    events: joined((part) => part.events),
    missing: joined((part) => part.missing),
    now: Math.max(...joined((part) => part.now)),
  };
  expect(causesIn(evidence).at(0)).toBe('missing-secret');
  expect(causesIn(evidence).at(-1)).toBe('readiness-probe');
});

// Stand-in messages: no registry can be reached from the test cluster.
test.each([
  [
    'rpc error: code = NotFound desc = failed to resolve reference "r/a:1": r/a:1: not found',
    'hopeless',
    /no such image or tag/,
  ],
  [
    'pull access denied, repository does not exist or may require authorization',
    'may-heal',
    /refuses access/,
  ],
  [
    'rpc error: code = NotFound desc = no match for platform in manifest: not found',
    'may-heal',
    /no build for the node's platform/,
  ],
  ['429 Too Many Requests - Server message: toomanyrequests', 'may-heal', /limits the rate/],
])('a pull that fails with "%s"', (message, outlook, says) => {
  const evidence = recorded('unreachable-registry');
  for (const event of evidence.events)
    if (event.message.startsWith('Failed to pull'))
      event.message = `Failed to pull image "r/a:1": ${message}`;
  expect(diagnose(evidence).findings).toMatchObject([{ outlook, summary: expect.stringMatching(says) }]);
});

test('where no rule fits, the newest warning is shown, unless something normal has happened since', () => {
  const evidence = recorded('post-start-hangs');
  const pod = first(evidence, 'Pod');
  const event = (type, reason, secondsAgo) => ({
    type,
    reason,
    message: `${reason} happened`,
    involvedObject: { uid: pod.metadata.uid },
    metadata: {},
    lastTimestamp: new Date(evidence.now - secondsAgo * 1000).toISOString(),
  });
  const events = [event('Warning', 'Newer', 5), event('Warning', 'Older', 9)];
  expect(diagnose({ ...evidence, events }).findings).toMatchObject([
    { cause: 'warning', evidence: ['Newer: Newer happened'] },
  ]);
  expect(causesIn({ ...evidence, events: [...events, event('Normal', 'Mended', 1)] })).toEqual([
    'not-started',
  ]);
});

test('the manual lists every cause with its remedy', () => {
  const rows = readFileSync('docs/diagnosis.md', 'utf8').split('\n');
  const undocumented = Object.entries(CAUSES).filter(
    ([cause, hint]) =>
      !rows.some((row) => row.startsWith(`| \`${cause}\``) && row.replaceAll('`', '').includes(hint)),
  );
  expect(undocumented).toEqual([]);
});

describe('giving up', () => {
  const SECOND = 1000;
  const quietFor = (seconds, more) => ({
    quietMs: seconds * SECOND,
    patienceMs: 60 * SECOND,
    othersActive: false,
    ...more,
  });
  function seen(finding) {
    const patience = new Patience();
    patience.note([finding], 0);
    return (seconds, pulse, change, onlooker) => {
      patience.note([{ ...finding, ...change }], seconds * SECOND);
      return (
        patience.reasonToGiveUp([{ ...finding, ...change }], pulse, seconds * SECOND, onlooker) !== undefined
      );
    };
  }

  test('comes at once where it cannot heal, after a second look, unless another step may mend it', () => {
    const givesUp = seen({ key: 'k', outlook: 'hopeless' });
    expect([
      givesUp(1, quietFor(0)),
      givesUp(2, quietFor(0)),
      givesUp(2, quietFor(0, { othersActive: true }), {}, true),
    ]).toEqual([false, true, false]);
  });

  test('comes after the patience where it may heal, and never where it is slow or turned off', () => {
    const [stuck, slow] = ['may-heal', 'slow'].map((outlook) => seen({ key: 'k', outlook }));
    expect([
      stuck(100, quietFor(59)),
      stuck(100, quietFor(60)),
      stuck(100, quietFor(99, { patienceMs: Infinity })),
      slow(100, quietFor(99)),
    ]).toEqual([false, true, false, false]);
  });

  test('does not count a crash that was reported just after the last thing moved, nor a restart that still runs', () => {
    const givesUp = seen({ key: 'k', outlook: 'may-heal', attempts: 1 });
    expect([givesUp(21, quietFor(1), { attempts: 2 }), givesUp(90, quietFor(70), { attempts: 2 })]).toEqual([
      false,
      false,
    ]);

    const evidence = recorded('crash');
    const [before] = diagnose(evidence).findings;
    const [status] = first(evidence, 'Pod').status.containerStatuses;
    Object.assign(status, {
      restartCount: status.restartCount + 1,
      lastState: { terminated: status.state.terminated ?? status.lastState.terminated },
      state: { running: { startedAt: new Date(evidence.now).toISOString() } },
    });
    expect(diagnose(evidence).findings).toMatchObject([{ attempts: before.attempts }]);
  });

  test('waits for a crash loop to try again after the last thing that moved', () => {
    const givesUp = seen({ key: 'k', outlook: 'may-heal', attempts: 4 });
    expect([givesUp(140, quietFor(70)), givesUp(150, quietFor(80), { attempts: 5 })]).toEqual([false, true]);
  });
});
