import { expect, test } from 'vitest';
import { hasSeen } from '../src/prune/own-work.ts';

const made = (apiVersion, kind, name, more) => ({
  apiVersion,
  kind,
  name,
  namespace: 'shop',
  origin: 'made',
  ...more,
});
const web = made('apps/v1', 'Deployment', 'web');
const release = made('helm.slipway/v1', 'Release', 'web');
const crd = made('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'stores.example.com', {
  namespace: undefined,
});
const field = made('patch.slipway/v1', 'Field', 'x', { handled: true });
const live = (apiVersion, kind, name, metadata) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'shop', ...metadata },
});
const flags = live('v1', 'ConfigMap', 'flags');
const node = live('v1', 'Node', 'n', { namespace: undefined });

test.for([
  ['nothing', {}, [web], 'no'],
  ["someone else's object", { objects: [flags, node] }, [web, crd, field], 'no'],
  ['the object', { objects: [live('apps/v1', 'Deployment', 'web')] }, [web], 'yes'],
  [
    'an object that the step has only found',
    { objects: [live('apps/v1', 'Deployment', 'web')] },
    [{ ...web, origin: 'found' }],
    'no',
  ],
  ['a pod beside it', { objects: [live('v1', 'Pod', 'web-1', { ownerReferences: [{}] })] }, [web], 'yes'],
  [
    'a pod elsewhere',
    { objects: [live('v1', 'Pod', 'p', { namespace: 'other', ownerReferences: [{}] })] },
    [web],
    'no',
  ],
  [
    'the stored release',
    { objects: [live('v1', 'Secret', 's', { labels: { owner: 'helm', name: 'web' } })] },
    [release],
    'yes',
  ],
  ['that its kind is served', { groups: ['example.com'] }, [crd], 'yes'],
  ['which kinds are served', { groups: ['*'] }, [crd], 'yes'],
  ['which kinds are served, where the step adds none', { groups: ['*'] }, [web], 'no'],
  [
    'a patched object',
    { objects: [live('v1', 'ConfigMap', 'c', { managedFields: [{ manager: 'slipway-patch' }] })] },
    [field],
    'yes',
  ],
  [
    'a node, which a DaemonSet may have labelled',
    { objects: [node] },
    [made('apps/v1', 'DaemonSet', 'agent')],
    'maybe',
  ],
  ['what a program has shown', { isOpaque: true }, [web], 'maybe'],
  [
    'nothing, where the work is outside the cluster',
    {},
    [made('dns.example.com/v1', 'Entry', 'e', { handled: true })],
    'maybe',
  ],
])(
  'a condition that has seen %s',
  ([, { objects = [], groups = [], isOpaque = false }, resources, expected]) => {
    const observation = { objects: new Map(objects.entries()), groups: new Set(groups), isOpaque };
    expect(hasSeen(observation, { resources, hasUndo: false })).toBe(expected);
  },
);
