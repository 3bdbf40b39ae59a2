import { describe, expect, test, vi } from 'vitest';
import { diagnose, readiness, toRules } from '#kube';
import { ago, evidenceFor, live, pod } from '../../../test/support/evidence.ts';
import { deployment, job, object, service, widgets } from '../../../test/support/objects.ts';

const LICENCE = {
  log: /licence (\w+) has expired/,
  summary: 'The licence $1 has expired',
  hint: 'Renew $1 for $$5.',
};
const LOG = 'starting\nlicence gold has expired\nERROR lookup db: no such host\n';

const judge = (evidence, rules, warn = vi.fn()) =>
  diagnose(evidence, { readiness, ownRules: toRules(rules, warn) }).findings;
const crashed = (log = LOG) =>
  evidenceFor([pod('web', 'crashed'), service('shop-db')], { logs: { web: log } });
const withStatus = (one, fields) => {
  Object.assign(one.status.containerStatuses[0], fields);
  return one;
};

describe('a pattern of the log', () => {
  test('outranks a built-in guess, fills in its groups, and keeps the symptom as evidence', () => {
    expect(judge(crashed(), [])).toMatchObject([{ cause: 'missing-service' }]);
    const [found] = judge(crashed(), [LICENCE]);
    expect(found).toMatchObject({
      cause: 'own-rule',
      object: 'Pod/shop/web',
      summary: 'The licence gold has expired.',
      hint: 'Renew gold for $5.',
      outlook: 'may-heal',
    });
    expect(found.evidence.slice(0, 2)).toEqual([
      'Its log: licence gold has expired',
      expect.stringContaining('crashes'),
    ]);
  });

  test.each([
    [{ rank: 65 }, { cause: 'missing-service' }],
    [{ container: 'other' }, { cause: 'missing-service' }],
    [{ container: 'main', cause: 'licence' }, { cause: 'licence' }],
    [{ outlook: 'hopeless' }, { outlook: 'hopeless' }],
    [{ outlook: 'slow' }, { outlook: 'slow' }],
    [{ log: /^licence (.*)d$/ }, { summary: 'The licence gold has expire has expired.' }],
  ])('with %o gives %o', (more, expected) => {
    expect(judge(crashed(), [{ ...LICENCE, ...more }])).toMatchObject([expected]);
  });

  test.each(['g', 'y', 'gy'])('matches alike each time with the flags %s', (flags) => {
    const ownRules = toRules([{ ...LICENCE, log: new RegExp('(gold)', flags) }], vi.fn());
    const causes = [1, 2, 3].map(() => diagnose(crashed(), { readiness, ownRules }).findings[0].cause);
    expect(causes).toEqual(['own-rule', 'own-rule', 'own-rule']);
  });

  test('takes the newest line, without its colours, and leaves what that holds as text', () => {
    const rule = { log: /^bad (.*)/, summary: 'It is $1', hint: 'h' };
    expect(judge(crashed('bad one\n\u001B[31mbad $& $1\u001B[0m'), [rule])[0].summary).toBe('It is $& $1.');
  });

  test('yields to a fact that keeps the container from running, unless its rank is lower', () => {
    const web = withStatus(pod('web', 'crashed'), {
      state: { terminated: { exitCode: 137, reason: 'OOMKilled' } },
    });
    const evidence = evidenceFor([web], { logs: { web: LOG } });
    const causes = [LICENCE, { ...LICENCE, rank: 1 }].map((rule) => judge(evidence, [rule])[0].cause);
    expect(causes).toEqual(['out-of-memory', 'own-rule']);
  });

  test.each([
    [1, 'own-rule'],
    [60, 'readiness-probe'],
  ])('in the run before, %i s after the restart, gives %s', (seconds, cause) => {
    const web = withStatus(pod('web', 'unready', { container: { readinessProbe: { exec: {} } } }), {
      state: { running: { startedAt: ago(seconds) } },
      lastState: { terminated: { exitCode: 1, startedAt: ago(70), finishedAt: ago(68) } },
    });
    const evidence = {
      ...evidenceFor([web]),
      logs: { 'shop/web/main.previous': 'licence gold has expired' },
    };
    expect(judge(evidence, [LICENCE])).toMatchObject([{ cause }]);
  });

  test('is tried on an init container', () => {
    const web = pod('web', 'crashed');
    web.spec = { ...web.spec, initContainers: web.spec.containers, containers: [] };
    web.status = { phase: 'Pending', initContainerStatuses: web.status.containerStatuses };
    expect(judge(evidenceFor([web], { logs: { web: LOG } }), [LICENCE])).toMatchObject([
      { cause: 'own-rule' },
    ]);
  });

  test('keeps its words for a Job that has failed, whatever it calls the cause', () => {
    const failed = live({ ...job('seed'), status: { conditions: [{ type: 'Failed', status: 'True' }] } });
    const evidence = evidenceFor([failed, pod('web', 'crashed', { restartPolicy: 'Never' }, failed)], {
      logs: { web: LOG },
    });
    expect(judge(evidence, [{ ...LICENCE, cause: 'crash-loop' }])).toMatchObject([
      { hint: 'Renew gold for $5.', outlook: 'hopeless' },
    ]);
  });

  test.each([
    [undefined, 'silent', 'may-heal'],
    [{ phase: 'Pending' }, 'objects', 'slow'],
    [{ phase: 'Failed' }, 'objects', 'hopeless'],
  ])("is tried on the operator's log, for a resource with the status %j", (status, role, outlook) => {
    const { crd, widget } = widgets();
    const operator = live(deployment('widget-operator'));
    const objects = [widget('w', { status }), crd, operator, pod('op', 'ready', {}, operator)];
    expect(judge(evidenceFor(objects, { role, logs: { op: LOG } }), [LICENCE])).toMatchObject([
      { object: 'Widget/shop/w', summary: 'The licence gold has expired.', outlook },
    ]);
  });
});

describe('a rule with find', () => {
  const ANSWER = { summary: 'It is Sunday.', hint: 'Wait.' };

  test('gets a container with its log, and can look things up', () => {
    const find = ({ pod: { metadata }, name, log }, inquiry) => {
      const db = inquiry.find({ apiVersion: 'v1', kind: 'Service', name: 'shop-db', namespace: 'shop' });
      return { ...ANSWER, evidence: [metadata.name, name, log.split('\n')[0], db.kind] };
    };
    const [found] = judge(crashed(), [{ on: 'container', find }]);
    expect(found.evidence.slice(0, 4)).toEqual(['web', 'main', 'starting', 'Service']);
  });

  test('on a pod comes before what its containers show', () => {
    const causes = judge(crashed(), [{ on: 'pod', find: () => ANSWER }]).map(({ cause }) => cause);
    expect(causes).toEqual(['own-rule', 'missing-service']);
  });

  test('on an object is asked only about one that is not ready', () => {
    const rules = [{ on: 'object', find: ({ kind }) => ({ ...ANSWER, cause: kind }) }];
    const claim = object('v1', 'PersistentVolumeClaim', 'data');
    expect(judge(evidenceFor([claim]), rules)).toMatchObject([{ cause: 'PersistentVolumeClaim' }]);
    expect(judge(evidenceFor([service('web'), pod('web', 'ready')]), rules)).toEqual([]);
  });

  test('that is only likely is never hopeless', () => {
    const rule = { on: 'pod', certainty: 'likely', find: () => ({ ...ANSWER, outlook: 'hopeless' }) };
    expect(judge(crashed(), [rule])[0]).toMatchObject({ cause: 'own-rule', outlook: 'may-heal' });
  });

  test.each([
    [() => JSON.parse('{'), /has failed on Pod\/shop\/web: .*JSON/],
    [() => Promise.reject(new Error('late')), /"find" must not be async/],
    [() => 'yes', /must return \{ summary, hint.*but the answer is "yes"/],
    [() => ({ summary: 's' }), /but "hint" is undefined/],
  ])('that fails warns once, and the other rules go on (%#)', (find, message) => {
    const warn = vi.fn();
    const ownRules = toRules([{ on: 'container', find }], warn);
    const causes = [1, 2].map(() => diagnose(crashed(), { readiness, ownRules }).findings[0].cause);
    expect(causes).toEqual(['missing-service', 'missing-service']);
    expect(warn.mock.calls).toEqual([[expect.stringMatching(message)]]);
  });
});
