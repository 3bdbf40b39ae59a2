import { describe, expect, test } from 'vitest';
import { expectationOf } from '../src/readiness/custom/answer.ts';
import { doubtOldStatus, judgeSilence } from '../src/readiness/custom/patience.ts';
import { loadBalancerReadiness } from '../src/readiness/load-balancer.ts';
import { readiness } from '../src/readiness/readiness.ts';
import { builtInMeantBy, kindsLike } from '../src/waiting/missing-kind.ts';

const at = (second) => new Date(second * 1000).toISOString();
const wrote = (manager, field, second, operation = 'Update') => ({
  manager,
  operation,
  time: at(second),
  fieldsV1: { [`f:${field}`]: {} },
});
const READY = { conditions: [{ type: 'Ready', status: 'True' }] };
const store = (managedFields, status, generation = 2) => ({
  apiVersion: 'example.com/v1',
  kind: 'Store',
  metadata: { name: 's', generation, creationTimestamp: at(0), managedFields },
  status,
});
const applied = wrote('slipway', 'spec', 100, 'Apply');
const reported = (second) => wrote('operator', 'status', second);

describe('a good status, with the spec changed at second 100', () => {
  const old = [applied, reported(50)];
  test.for([
    ['is older', store(old, READY), 101, 'pending'],
    ['is older, and the operator still has time', store(old, READY), 120, 'pending'],
    ['is older, and the operator has had its time', store(old, READY), 122, 'ready old-status'],
    ['is newer', store([applied, reported(101)], READY), 101, 'ready'],
    ['is of the same second', store([applied, reported(100)], READY), 101, 'ready'],
    ['is of the only generation', store(old, READY, 1), 101, 'ready'],
    ['names its generation', store(old, { ...READY, observedGeneration: 2 }), 101, 'ready'],
    ['names it for a parent', store(old, { ...READY, parents: [{ observedGeneration: 2 }] }), 101, 'ready'],
    [
      'names an older one for a part',
      store(old, { ...READY, part: { observedGeneration: 1 } }),
      101,
      'pending',
    ],
    ['has a hash for its generation', store(old, { ...READY, observedGeneration: '7f9c' }), 101, 'pending'],
    [
      'is older than a finalizer',
      store([applied, reported(101), wrote('other', 'metadata', 102)], READY),
      103,
      'ready',
    ],
    [
      "is older than its operator's defaults",
      store([applied, reported(101), wrote('operator', 'spec', 102)], READY),
      103,
      'ready',
    ],
    [
      'is older than an edit by hand',
      store([applied, reported(101), wrote('kubectl', 'spec', 102)], READY),
      103,
      'pending',
    ],
    ['has no times', store(undefined, READY), 101, 'ready'],
  ])('%s', ([, object, second, expected]) => {
    const { state, silence = '' } = doubtOldStatus(object, readiness(object), second * 1000);
    expect(`${state} ${silence}`.trim()).toBe(expected);
  });

  test("is doubted for a moment if it is of the same second as someone else's change", () => {
    const object = store([applied, reported(100)], READY);
    const stateAt = (second) =>
      doubtOldStatus(object, readiness(object), second * 1000, { orSameSecond: true }).state;
    expect([stateAt(101), stateAt(106)]).toEqual(['pending', 'ready']);
  });
});

describe('a resource with no sign of readiness', () => {
  const crd = (fields, jsonPath) => ({
    subresources: { status: {} },
    schema: {
      openAPIV3Schema: {
        properties: { status: { properties: Object.fromEntries(fields.map((one) => [one, {}])) } },
      },
    },
    additionalPrinterColumns: jsonPath && [{ jsonPath }],
  });
  const column = '.status.conditions[?(@.type=="Ready")].status';
  test.for([
    ['no status in its CRD', {}, undefined, ['ready', 'ready', 'ready']],
    ['a status of other fields', crd(['bindings']), undefined, ['pending', 'ready', 'ready']],
    ['a status of any fields', crd([]), undefined, ['pending', 'ready', 'ready']],
    ['a CRD that may not be read', undefined, undefined, ['pending', 'ready', 'ready']],
    ['conditions in its CRD', crd(['conditions']), undefined, ['pending', 'pending', 'ready']],
    ['a Ready column', crd(['conditions'], column), undefined, ['pending', 'pending', 'pending']],
    ['a Ready column, and half a status', crd([], column), { id: 1 }, ['pending', 'pending', 'pending']],
    ['an empty phase column', crd([], '.status.phase'), undefined, ['pending', 'pending', 'pending']],
    [
      'an unknown word in its column',
      crd([], '.status.phase'),
      { phase: 'Chilled' },
      ['pending', 'ready', 'ready'],
    ],
  ])('with %s, after 1 s, 15 s and an hour', ([, version, status, expected]) => {
    const object = store([applied], status, 1);
    const stateAt = (second) =>
      judgeSilence(object, readiness(object), expectationOf(object, version), second * 1000).state;
    expect([101, 115, 3700].map(stateAt)).toEqual(expected);
  });
});

describe('a load balancer that was applied at second 100', () => {
  const finalizer = 'service.kubernetes.io/load-balancer-cleanup';
  const address = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } };
  const brought = [
    {
      ...applied,
      fieldsV1: { 'f:spec': {}, 'f:metadata': { 'f:finalizers': { [`v:"${finalizer}"`]: {} } } },
    },
  ];
  const [refused, ensured] = ['SyncLoadBalancerFailed', 'EnsuredLoadBalancer'];
  test.for([
    ['may yet be taken on', {}, 101, /^pending/],
    ['has no provider', {}, 104, /^ready: .* no controller/],
    ["has a provider's finalizer", { finalizers: [finalizer] }, 3000, /^pending: .* no address yet/],
    ['has brought that finalizer', { finalizers: [finalizer], managedFields: brought }, 104, /^ready/],
    ['is being made', { events: ['EnsuringLoadBalancer'] }, 3000, /^pending/],
    ['was refused', { events: [refused, 'EnsuringLoadBalancer'] }, 3000, /^pending: .* refused: quota/],
    ['was refused by MetalLB', { events: ['AllocationFailed'] }, 104, /^pending: .* refused/],
    [
      'lacks a pool',
      { status: { conditions: [{ type: 'IPAM', status: 'False' }] } },
      104,
      /^pending: .*IPAM is False/,
    ],
    ['has an address', { status: address }, 100, /^ready/],
    ['has an address from before the change', { status: address, finalizers: [finalizer] }, 101, /^pending/],
    ['had its change refused', { status: address, events: [ensured, refused] }, 110, /^pending: .* refused/],
    ['has overcome a refusal', { status: address, events: [refused, ensured] }, 110, /^ready/],
    ['has an address, and was refused long ago', { status: address, events: [refused] }, 3000, /^ready/],
    [
      'has a port in error',
      { status: { loadBalancer: { ingress: [{ ports: [{ port: 53, error: 'Mixed' }] }] } } },
      110,
      /^pending: .*53: Mixed/,
    ],
  ])('%s', ([, { status, events = [], ...metadata }, second, expected]) => {
    const service = { metadata: { creationTimestamp: at(0), managedFields: [applied], ...metadata }, status };
    const reports = events.map((reason, index) => ({ reason, message: 'quota', time: (101 + index) * 1000 }));
    const { state, message } = loadBalancerReadiness(service, reports, second * 1000);
    expect(`${state}: ${message}`).toMatch(expected);
  });
});

describe('a kind that is not served', () => {
  test.for([
    ['deploymnet', 'deployment'],
    ['deploymnets.apps', 'deployment'],
    ['deployment.app', 'deployment'],
    ['secert', 'secret'],
    ['podd', 'pod'],
    [{ apiVersion: 'app/v1', kind: 'Deployment' }, 'deployment'],
    ['route', undefined],
    ['servicemonitor', undefined],
    ['widget', undefined],
    ['services.serving.knative.dev', undefined],
  ])('%j is a slip for the built-in %s', ([kind, expected]) => {
    expect(builtInMeantBy(kind)).toBe(expected);
  });

  test.for([
    ['certifcate', 1],
    ['certificates.certmanager.io', 1],
    [{ apiVersion: 'cert-manager.io/v1alpha2', kind: 'Certificate' }, 1],
    ['certificates.networking.knative.dev', 0],
    ['certificaterequests', 0],
  ])('%j is like %i of the served ones', ([kind, expected]) => {
    const served = [{ apiVersion: 'cert-manager.io/v1', kind: 'Certificate', plural: 'certificates' }];
    expect(kindsLike(kind, served)).toHaveLength(expected);
  });
});
