import * as v from 'valibot';
import { expect, test } from 'vitest';
import { graph, input, inputs, installed, plan, run, runAction } from 'slipway';
import { defineStep } from 'slipway/define';
import { task } from 'slipway/steps';

const step = (id, more) => task(id, { run: () => id, ...more });

test.for([
  [{ version: '1.2' }, 'option "version" must be a semantic version such as "1.2.0"'],
  [{ version: 3 }, 'option "version" must be a semantic version'],
  [{ version: input('version', v.string()) }, 'but is an output'],
  [{ version: '1.0.0', upgradesFrom: 'two' }, 'must be a range of versions such as ">=2.0.0", but is "two"'],
  [{ upgradesFrom: '>=1.0.0' }, '"upgradesFrom" needs a "version"'],
  [{ actions: [] }, 'option "actions" must be an object of actions by name'],
  [{ actions: { up: { steps: [step('a')] } } }, 'Action "up": its name'],
  [{ actions: { Backup: { steps: [step('a')] } } }, 'Action "Backup": its name'],
  [{ actions: { backup: [step('a')] } }, 'it must be { description, steps }'],
  [{ actions: { backup: { step: [step('a')] } } }, 'Did you mean "steps"?'],
  [{ actions: { backup: { steps: [] } } }, 'it has no steps'],
  [{ actions: { backup: { steps: [step('a', { once: true })] } } }, 'it cannot have "once"'],
  [{ actions: { backup: { steps: [step('a', { timout: '1s' })] } } }, 'unknown option "timout"'],
  [{ steps: [step('a')], actions: { backup: { steps: [step('a')] } } }, 'Duplicate id "a"'],
])('a plan with a slip is refused by every command: %#', async ([options, message]) => {
  await expect(graph(plan('shop', options))).rejects.toThrow(message);
});

test("a step's option may be an output, though a plan's option of that name may not", async () => {
  const names = ['version', 'description', 'inputs'];
  const echo = defineStep({
    kind: 'echo',
    options: Object.fromEntries(names.map((name) => [name, v.string()])),
    apply: (options) => options,
  });
  const said = echo('echo', Object.fromEntries(names.map((name) => [name, step(name)])));
  expect((await run(plan('shop', { outputs: { said } }))).outputs.said).toEqual({
    version: 'version',
    description: 'description',
    inputs: 'inputs',
  });
});

test("an action's steps and inputs are not the plan's", async () => {
  const from = input('from', v.string());
  const restored = task('restore', { with: { from, installed: installed() }, run: (given) => given });
  const shop = plan('shop', { steps: [step('web')], actions: { restore: { outputs: { restored } } } });
  expect([(await graph(shop)).map(({ id }) => id), (await inputs(shop)).required]).toEqual([['web'], []]);

  const { steps, outputs } = await runAction(shop, 'restore', { inputs: { from: 'monday' } });
  expect(steps.map(({ id }) => id)).toEqual(['restore']);
  expect(outputs).toEqual({
    restored: { from: 'monday', installed: { version: undefined, isUpgrade: false } },
  });
  await expect(runAction(shop, 'restore')).rejects.toThrow('Input "from" is missing');
  await expect(runAction(shop, 'restor')).rejects.toThrow('no action "restor". Did you mean "restore"?');
  await expect(runAction(shop, 'toString')).rejects.toThrow('It has: restore.');
  await expect(runAction(shop, 'restore', { prune: true })).rejects.toThrow('unknown option "prune"');
});
