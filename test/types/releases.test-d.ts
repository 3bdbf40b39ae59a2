import { expectTypeOf, test } from 'vitest';
import { installed, plan, runAction, type Output, type Plan, type RunResult, type Step } from 'slipway';
import { task } from 'slipway/steps';

const step = task('step', { run: () => 'done' });

test('installed() may have no version, and a step that it gates may be skipped', () => {
  expectTypeOf(installed().map(({ version }) => version)).toEqualTypeOf<Output<string | undefined>>();
  const when = installed().map(({ isUpgrade }) => isUpgrade);
  expectTypeOf(task('backup', { when, run: () => 1 })).toEqualTypeOf<Step<number | undefined>>();
});

test("a plan's version is a string that is known at once", () => {
  expectTypeOf(plan('shop', { version: '1.0.0', upgradesFrom: '>=0.9.0', steps: [step] })).toExtend<Plan>();
  // @ts-expect-error
  plan('shop', { version: step });
  // @ts-expect-error
  plan('shop', { version: 1 });
});

test('an action is an object with steps, and is not run with the options of an upgrade', () => {
  const shop = plan('shop', { actions: { backup: { description: 'save', steps: [step] } } });
  // @ts-expect-error
  plan('shop', { actions: { backup: { step: [step] } } });
  expectTypeOf(runAction(shop, 'backup', { inputs: { name: 'monday' } })).resolves.toEqualTypeOf<RunResult>();
  // @ts-expect-error
  void runAction(shop, 'backup', { prune: true });
});
