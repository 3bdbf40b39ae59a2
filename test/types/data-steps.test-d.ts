import { KubeConfig } from '@kubernetes/client-node';
import { expectTypeOf, test } from 'vitest';
import type { Output } from 'slipway';
import { configMap, existingCluster, secret, task } from 'slipway/steps';

test("a hash names one of its step's keys, and every key is in the output", () => {
  const file = task('path', { run: () => './licence' });
  const login = secret('login', {
    keys: { password: { generate: 8 }, licence: { file }, hash: { bcrypt: 'password' } },
  });
  expectTypeOf(login).toExtend<Output<Record<'password' | 'licence' | 'hash', string>>>();
  // @ts-expect-error
  secret('typo', { keys: { password: { generate: 8 }, hash: { bcrypt: 'pasword' } } });
});

test('a ConfigMap takes strings, and yields its name', () => {
  expectTypeOf(configMap('a', { files: './a' }).map(({ name }) => name)).toExtend<Output<string>>();
  // @ts-expect-error
  configMap('b', { data: { port: 80 } });
});

test('a KubeConfig goes both ways', () => {
  const own = task('own', { run: (_values, { kubeConfig }) => kubeConfig() });
  expectTypeOf(own).toExtend<Output<KubeConfig>>();
  existingCluster('a', { kubeConfig: new KubeConfig() });
  existingCluster('b', { kubeConfig: own });
  // @ts-expect-error
  existingCluster('c', { kubeConfig: './kubeconfig' });
});
