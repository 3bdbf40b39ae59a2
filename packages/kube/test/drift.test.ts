import { expect, test } from 'vitest';
import {
  claim,
  configMap,
  deployment,
  object,
  service,
  webhookConfiguration,
  widgets,
} from '../../../test/support/objects.ts';
import { findAdditions } from '../src/apply/additions.ts';
import { planConflict } from '../src/apply/conflicts.ts';

const web = deployment('web', {}, { replicas: 1 });
const secret = (data) => object('v1', 'Secret', 's', { data });
const webhook = webhookConfiguration('w', { caBundle: '' });
const widget = widgets().widget('w', { spec: { size: 1 } });
const managed = (one, ...managedFields) => ({ ...one, metadata: { ...one.metadata, managedFields } });
const IMAGE = 'spec.template.spec.containers[name="main"].image';
const CA = 'webhooks[name="gate.example.com"].clientConfig.caBundle';

// What becomes of the field while the plan is as before, and once the plan has changed it.
test.each([
  [web, IMAGE, 'kubectl-set', undefined, 'take take'],
  [web, IMAGE, 'OpenAPI-Generator', undefined, 'take take'],
  [web, IMAGE, 'openshift-controller-manager', undefined, 'leave take'],
  [web, IMAGE, 'slipway/other', undefined, 'leave refuse'],
  [web, IMAGE, 'helm', undefined, 'leave refuse'],
  [web, IMAGE, 'slipway-patch', undefined, 'leave leave'],
  [web, IMAGE, 'slipway-unpatch', undefined, 'take take'],
  [web, 'spec.replicas', 'kubectl', 'scale', 'take take'],
  [web, 'spec.replicas', 'anything', 'scale', 'leave take'],
  [web, 'spec.replicas', 'anything', undefined, 'take take'],
  [webhook, CA, 'kubectl-patch', undefined, 'take take'],
  [webhook, CA, 'cainjector', undefined, 'leave leave'],
  [webhook, 'webhooks[name="gate.example.com"].failurePolicy', 'pilot-discovery', undefined, 'leave take'],
  [claim('c'), 'spec.resources.requests.storage', 'kubectl-edit', undefined, 'leave take'],
  [secret({ token: '' }), 'data.token', 'a-program', undefined, 'leave leave'],
  [secret({ token: 'eA==' }), 'data.token', 'a-program', undefined, 'take take'],
  [secret({ 'tls.crt': 'eA==' }), 'data.tls.crt', 'a-program', undefined, 'leave take'],
  [widget, 'spec.size', 'a-script', undefined, 'take take'],
  [
    managed(widget, { manager: 'operator', fieldsV1: { 'f:status': {} } }),
    'spec.size',
    'operator',
    undefined,
    'leave take',
  ],
])('a conflict (%#)', (subject, field, manager, subresource, expected) => {
  const verdictIf = (isChanged) => planConflict({ field, manager, subresource, isChanged }, subject, subject);
  expect(`${verdictIf(false)} ${verdictIf(true)}`).toBe(expected);
});

const tree = (...keys) => keys.reduceRight((below, key) => ({ [key]: below }), {});
const inTemplate = (...keys) => tree('f:spec', 'f:template', ...keys);
const COMMAND = inTemplate('f:spec', 'f:containers', 'k:{"name":"main"}', 'f:command');
const plain = deployment('web', { container: { command: undefined } });
delete plain.spec.template.spec.containers[0].command;
const annotated = (annotations) => ({
  ...plain,
  spec: { ...plain.spec, template: { ...plain.spec.template, metadata: { annotations } } },
});
const RESTARTED = 'kubectl.kubernetes.io/restartedAt';
const noted = (key) => ({
  'f:spec': { 'f:template': { 'f:metadata': { 'f:annotations': { '.': {}, [`f:${key}`]: {} } } } },
});
const more = configMap('c', { more: '1' });
const ADDED = ['spec.template.spec.containers[name="main"].command'];

test.each([
  ["a person's command", plain, web, 'kubectl-edit', COMMAND, {}, ADDED],
  ["an unknown client's", plain, web, 'node-fetch', COMMAND, {}, ADDED],
  ["a patch step's", plain, web, 'slipway-patch', COMMAND, {}, []],
  ['one that the plan has too', web, web, 'kubectl-edit', COMMAND, {}, []],
  ['one in ignoreFields', plain, web, 'kubectl-edit', COMMAND, { ignoreFields: ['spec.template'] }, []],
  ["one that the install's task has set", plain, web, 'kubectl-set', COMMAND, { accepted: ADDED }, []],
  ['the defaults of whoever made it', plain, web, 'kubectl-create', COMMAND, {}, []],
  ['a restart', plain, annotated({ [RESTARTED]: 'now' }), 'kubectl-rollout', noted(RESTARTED), {}, []],
  [
    "a person's annotation on the pods",
    plain,
    annotated({ a: '1' }),
    'k9s',
    noted('a'),
    {},
    ['spec.template.metadata.annotations', 'spec.template.metadata.annotations.a'],
  ],
  ["a program's", plain, annotated({ a: '1' }), 'a-program', noted('a'), {}, []],
  ['a label', plain, plain, 'kubectl-label', tree('f:metadata', 'f:labels', 'f:a'), {}, []],
  ["a person's key", configMap('c'), more, 'kubectl-edit', tree('f:data', 'f:more'), {}, ['data.more']],
  ["a program's key", configMap('c'), more, 'a-program', tree('f:data', 'f:more'), {}, []],
  [
    'a key of a Secret',
    secret({}),
    secret({ more: 'eA==' }),
    'kubectl-edit',
    tree('f:data', 'f:more'),
    {},
    [],
  ],
  [
    'a key of a ConfigMap that is data',
    configMap('c'),
    configMap('c', more.data, { annotations: { 'slipway/keep': 'true' } }),
    'kubectl-edit',
    tree('f:data', 'f:more'),
    {},
    [],
  ],
  [
    'a port',
    service('s'),
    service('s', { ports: [{ port: 80 }, { port: 81 }] }),
    'lens',
    tree('f:spec', 'f:ports', 'k:{"port":81}', '.'),
    {},
    ['spec.ports[port=81]'],
  ],
])('what is drift of %s', (_name, desired, live, manager, fieldsV1, rules, expected) => {
  expect(
    findAdditions(managed(live, { manager, fieldsV1 }), { desired, manager: 'slipway/shop', ...rules }),
  ).toEqual(expected);
});
