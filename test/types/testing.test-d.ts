import { expectTypeOf, test } from 'vitest';
import { plan, resource, type Diagnosis } from 'slipway';
import type { KubeObject } from 'slipway/kube';
import { task } from 'slipway/steps';
import { failureOf, startSandbox, type Sandbox } from 'slipway/testing';

declare const sandbox: Sandbox;
const shop = plan('shop', { outputs: { port: task('port', { run: () => 80 }) } });

interface Database {
  spec: { size: number };
  status?: { phase: 'Creating' | 'Running'; size: number };
}
const databases = resource<Database>({ apiVersion: 'example.com/v1', kind: 'Database' });

test('a run has the outputs of its plan, and no other cluster', async () => {
  expectTypeOf((await sandbox.up(shop)).outputs.port).toEqualTypeOf<number>();
  expectTypeOf((await failureOf(sandbox.down(shop))).diagnosis).toEqualTypeOf<Diagnosis | undefined>();
  // @ts-expect-error: the sandbox is the cluster.
  await sandbox.up(shop, { cluster: { context: 'prod' } });
  // @ts-expect-error: there is no such pose.
  await startSandbox({ distro: 'tallos' });
});

test('a controller gets the objects of its kind, and answers with their status', () => {
  sandbox.controller(databases, ({ spec }) => ({ phase: 'Running', size: spec.size }));
  sandbox.controller(databases, async function* () {
    yield { phase: 'Creating' } as const;
  });
  sandbox.controller('services', (service) => {
    expectTypeOf(service.spec?.clusterIP).toEqualTypeOf<string | undefined>();
  });
  sandbox.controller('services', () => ({ loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } }));
  sandbox.controller('widgets.example.com', async () => ({ anything: true }));
  // @ts-expect-error: there is no such phase.
  sandbox.controller(databases, () => ({ phase: 'Runing' }));
});

test('a webhook gets the objects of the kind that it is on', async () => {
  await sandbox.webhook('a.example.com', {
    on: 'deployments',
    mutate: ({ spec }) => void expectTypeOf(spec?.replicas).toEqualTypeOf<number | undefined>(),
  });
  await sandbox.webhook('b.example.com', { on: databases, deny: ({ spec }) => spec.size > 9 && 'too large' });
  await sandbox.webhook('c.example.com', {
    deny: (object) => void expectTypeOf(object).toEqualTypeOf<KubeObject>(),
  });
  // @ts-expect-error: a denial gives its reason.
  await sandbox.webhook('d.example.com', { deny: () => true });
});
