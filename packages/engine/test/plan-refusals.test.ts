import { describe, expect, test } from 'vitest';
import { refOf } from '#kube';
import { configMap, job, object, service, widgets } from '../../../test/support/objects.ts';
import { meanwhileOf, planRefusals, whateverPlaceholders } from '../src/diff/plan-refusals.ts';

const { crd, widget } = widgets();
const [map, other] = [configMap('c'), configMap('other')];
const role = object('rbac.authorization.k8s.io/v1', 'Role', 'r');
const release = object('helm.slipway/v1', 'Release', 'r');
const mutating = (kind) => object('admissionregistration.k8s.io/v1', kind, 'm');
const change = (after, action = 'update') => ({ action, object: after.kind, after });
const INVALID = { code: 'INVALID_OBJECT', restsOn: 'plan' };
const TAKEN = { code: 'CONFLICT', restsOn: 'object', objects: [refOf(other)] };
const on = (restsOn) => ({ code: 'X', restsOn });

describe('a tentative refusal', () => {
  test.for([
    ['an invalid field, after a task', INVALID, map, { unknown: 'anything' }, true],
    ['an invalid field, after a change', INVALID, map, { earlier: [change(other)] }, true],
    [
      'an invalid field, after a webhook',
      INVALID,
      map,
      { earlier: [change(mutating('MutatingWebhookConfiguration'))] },
      false,
    ],
    [
      'an invalid field, beside a policy',
      INVALID,
      map,
      { own: [change(mutating('MutatingAdmissionPolicy'))] },
      false,
    ],
    [
      'an unknown field, after a webhook',
      { ...INVALID, isSchemaFault: true },
      map,
      { earlier: [change(mutating('MutatingWebhookConfiguration'))] },
      true,
    ],
    [
      'a template, after a webhook',
      on('plan'),
      map,
      { earlier: [change(mutating('MutatingWebhookConfiguration'))] },
      true,
    ],
    ['a downgrade, after a task', on('flags'), release, { unknown: 'anything' }, true],
    ['a custom resource, after a change', on('definition'), widget('w'), { earlier: [change(map)] }, true],
    [
      'a custom resource, after another CRD',
      on('definition'),
      widget('w'),
      { earlier: [change(widgets().crd)] },
      true,
    ],
    ['a custom resource, after its CRD', on('definition'), widget('w'), { earlier: [change(crd)] }, false],
    ['a custom resource, with its CRD', on('definition'), widget('w'), { own: [change(crd)] }, false],
    [
      'a custom resource, with its unchanged CRD',
      on('definition'),
      widget('w'),
      { own: [change(crd, 'unchanged')] },
      true,
    ],
    [
      'a custom resource, after unknown objects',
      on('definition'),
      widget('w'),
      { unknown: 'applies' },
      false,
    ],
    ['an immutable field, after a change', on('object'), map, { earlier: [change(other)] }, true],
    [
      'an immutable field, after its deletion',
      on('object'),
      map,
      { earlier: [{ action: 'delete', before: map }] },
      false,
    ],
    ['an immutable field, after a Job', on('object'), map, { earlier: [change(job('j'), 'create')] }, false],
    [
      'an immutable field, after a Job that has run',
      on('object'),
      map,
      { earlier: [change(job('j'), 'unchanged')] },
      true,
    ],
    ['a release, after a change', on('object'), release, { earlier: [change(other)] }, false],
    ['a release, beside a change', on('object'), release, { parallel: [change(other)] }, true],
    ['a conflict, after unknown objects', TAKEN, release, { unknown: 'applies' }, true],
    ['a conflict, after a task', TAKEN, release, { unknown: 'anything' }, false],
    ['a conflict, beside a change of that object', TAKEN, release, { parallel: [change(other)] }, false],
    ['a permission, after a change', on('rights'), map, { earlier: [change(crd)] }, true],
    ['a permission, after a role', on('rights'), map, { earlier: [change(role)] }, false],
    ['a permission, beside a role', on('rights'), map, { parallel: [change(role)] }, false],
    ['a denial', on('cluster'), map, {}, true],
    ['a denial, after what is only kept', on('cluster'), map, { earlier: [change(other, 'keep')] }, true],
    ['a denial, with its release', on('cluster'), map, { own: [change(release)] }, true],
    [
      'a denial, with another',
      on('cluster'),
      map,
      { own: [{ ...change(other), tentative: on('cluster') }] },
      true,
    ],
    ['a denial, after a change', on('cluster'), map, { earlier: [change(service('s'))] }, false],
    ['a denial, beside a change', on('cluster'), map, { parallel: [change(service('s'))] }, false],
    ['a denial, with a change', on('cluster'), map, { own: [change(service('s'))] }, false],
  ])('to %s', ([, tentative, after, { own = [], ...meanwhile }, isRefused]) => {
    const [decided] = planRefusals(
      [{ ...change(after), tentative: { ...tentative, message: 'no' } }, ...own],
      {
        earlier: [],
        parallel: [],
        unknown: 'nothing',
        ...meanwhile,
      },
    );
    const message = expect.stringMatching(/no$/);
    const refusal = isRefused ? { code: tentative.code, message } : undefined;
    expect(decided).toEqual({ ...change(after), refusal });
  });

  test('stands beside placeholders only if it ignores them', () => {
    const refusals = [on('plan'), { ...on('flags'), ignoresPlaceholders: true }];
    expect(refusals.map((tentative) => whateverPlaceholders({ tentative }).tentative)).toEqual([
      undefined,
      refusals[1],
    ]);
  });
});

describe('before a step has its turn', () => {
  const node = (definition, needs = [], { cluster, ...common } = {}) => ({
    step: { definition, common },
    needs,
    cluster,
  });
  const DECLARATIVE = { dryRun: true };
  const proposing = (after, state = 'complete') => ({ state, changes: [change(after)] });

  test.for([
    ['a declarative step', DECLARATIVE, 'complete', 'nothing'],
    ['one with placeholders', DECLARATIVE, 'incomplete', 'applies'],
    ['a task', {}, 'incomplete', 'anything'],
    ['a task that is skipped', {}, 'skipped', 'nothing'],
    ['a patch', {}, 'complete', 'anything'],
    ['a check', { gate: true }, 'incomplete', 'nothing'],
    ['a cluster', { cluster: 'provides' }, 'incomplete', 'nothing'],
  ])('%s may do more than its changes say', ([, definition, state, unknown]) => {
    const first = node(definition);
    const last = node(DECLARATIVE, [first]);
    expect(meanwhileOf(last, new Map([[first, { state, changes: [] }]])).unknown).toBe(unknown);
    expect(meanwhileOf(last, new Map()).unknown).toBe('nothing');
  });

  test('anything may happen while it is retried', () => {
    expect(meanwhileOf(node(DECLARATIVE, [], { retry: 3 }), new Map()).unknown).toBe('anything');
  });

  test('no later step has run, and no other cluster counts', () => {
    const first = node(DECLARATIVE);
    const own = node(DECLARATIVE, [node(DECLARATIVE, [first])]);
    const proposals = new Map([
      [first, proposing(map)],
      [own, proposing(role)],
      [node(DECLARATIVE, [first]), proposing(other)],
      [node(DECLARATIVE, [own]), proposing(crd)],
      [node(DECLARATIVE, [], { cluster: 'far' }), proposing(crd)],
    ]);
    expect(meanwhileOf(own, proposals)).toEqual({
      earlier: [change(map)],
      parallel: [change(other)],
      unknown: 'nothing',
    });
  });
});
