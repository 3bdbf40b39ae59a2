import { expectTypeOf, test } from 'vitest';
import type { Plan } from 'slipway';
import type { Sandbox } from 'slipway/testing';

declare const sandbox: Sandbox;
declare const shop: Plan<{ url: string }>;
declare const database: Plan<{ port: number }>;

test('checkLifeCycle takes a catalogue whose plans have different outputs', async () => {
  expectTypeOf((await sandbox.checkLifeCycle(shop)).outputs).toEqualTypeOf<{ url: string }>();
  for (const app of [shop, database]) await sandbox.checkLifeCycle(app, { preset: 'small' });
  // @ts-expect-error It would be only part of an install.
  await sandbox.checkLifeCycle(shop, { only: 'web' });
});
