import { afterEach, expect, test, vi } from 'vitest';
import * as v from 'valibot';
import { z } from 'zod';
import { input, inputs, plan, text } from 'slipway';
import { helmChart, task } from 'slipway/steps';
import { attempt } from '../../../test/support/runs.ts';

afterEach(() => void vi.unstubAllEnvs());

const valueOf = async (schema, given) => {
  const { outputs, error } = await attempt(plan('p', { outputs: { x: input('x', schema) } }), {
    inputs: { x: given },
  });
  return error?.message ?? outputs.x;
};

test.for([
  [z.number(), '3', 3],
  [v.number(), ' -1.5 ', -1.5],
  [z.string(), '007', '007'],
  [z.union([z.number(), z.string()]), '007', '007'],
  [z.string(), 'true', 'true'],
  [z.boolean(), 'No', false],
  [z.boolean(), '1', true],
  [z.array(z.number()), '[1, 2]', [1, 2]],
  [z.bigint(), '9007199254740993', 9_007_199_254_740_993n],
  [z.string().transform((one) => one.length), 'four', 4],
  [z.string().refine(async (one) => one === 'ok'), 'ok', 'ok'],
  [z.number().default(2), undefined, 2],
  [z.number(), '', expect.stringContaining('expected number')],
  [z.number(), '9007199254740993', expect.stringContaining('expected number')],
  [z.number().min(1), '0', expect.stringContaining('Too small')],
  [v.pipe(v.string(), v.minLength(5)), '123', expect.stringContaining('Invalid length')],
  [z.object({ size: z.number() }), '{"size":"a"}', expect.stringContaining('is not valid')],
])('text is read as the schema wants it: case %#', async ([schema, given, expected]) => {
  expect(await valueOf(schema, given)).toEqual(expected);
});

function sample(calls = []) {
  const replicas = input('replicas', z.number().int().min(1).default(1), { description: 'How many pods' });
  const size = input('volumeSize', v.picklist(['5Gi', '10Gi']));
  const token = input('token', v.pipe(v.string(), v.regex(/^tk-/)), {
    secret: true,
    description: 'From the console',
  });
  const use = task('use', { with: { replicas, size }, run: (values) => (calls.push(values), values) });
  return plan('p', {
    outputs: { use, token },
    presets: {
      '5GB': { volumeSize: '5Gi' },
      '10GB': { volumeSize: '10Gi', replicas: 3, token: 'tk-preset' },
    },
    notes: [text`Log in with ${token}.`, undefined, text`It has ${size}.`],
  });
}

test('every bad, unknown and missing input is reported together, before anything runs', async () => {
  const calls = [];
  const { error } = await attempt(sample(calls), {
    inputs: { replicas: '0', volumSize: '5Gi', token: 'abc' },
    preset: '7GB',
  });
  expect([error.code, calls, error.message.split('\n')]).toEqual([
    'INVALID_INPUT',
    [],
    [
      '"volumSize" is not an input of this plan. Did you mean "volumeSize"?',
      'There is no preset "7GB". Did you mean "5GB"?',
      expect.stringMatching(/^Input "replicas" is not valid: Too small/),
      'Input "token" is not valid: Invalid format: Expected /^tk-/ but received [redacted].',
      'Input "volumeSize" is missing. Pass --input volumeSize=….',
    ],
  ]);
});

test('what is given wins over the environment, that over a preset, and that over a default', async () => {
  const used = async (options) => (await attempt(sample(), { preset: '10GB', ...options })).outputs.use;
  expect(await used()).toEqual({ replicas: 3, size: '10Gi' });
  vi.stubEnv('SLIPWAY_INPUT_REPLICAS', '4').stubEnv('SLIPWAY_INPUT_VOLUME_SIZE', '');
  expect(await used()).toEqual({ replicas: 4, size: '10Gi' });
  expect(await used({ inputs: { replicas: 5, VOLUME_SIZE: '5Gi' } })).toEqual({ replicas: 5, size: '5Gi' });
});

test('only what is missing is asked for, again after a bad answer; notes mask a secret', async () => {
  const [questions, answers] = [[], ['6Gi', '5Gi', 'tk-typed']];
  const { result, events } = await attempt(sample(), {
    ask: (question) => (questions.push(question), answers.shift()),
  });
  expect(questions).toEqual([
    { name: 'volumeSize', secret: false },
    { name: 'volumeSize', secret: false, problem: expect.stringContaining('"5Gi"') },
    { name: 'token', secret: true, description: 'From the console' },
  ]);
  expect([result.notes, events.at(-1).notes, events.at(-1).outputs.token]).toEqual([
    'Log in with tk-typed.\nIt has 5Gi.',
    'Log in with [redacted].\nIt has 5Gi.',
    '[redacted]',
  ]);
});

test('options that come from inputs are checked before the run, and a step that an input turns off needs nothing', async () => {
  const calls = [];
  const [on, namespace] = [input('on', z.boolean()), input('namespace', z.string())];
  const subject = plan('p', {
    steps: [
      task('first', { run: () => calls.push(1) }),
      helmChart('app', { chart: './absent', when: on }),
      task('t', { namespace, run() {} }),
    ],
  });
  const { error } = await attempt(subject, { inputs: { on: 'true', namespace: 'Not One' } });
  expect([calls, error.message]).toEqual([
    [],
    expect.stringMatching(/"\.\/absent".*does not exist.*\n.*option "namespace" must be/),
  ]);
  expect((await attempt(subject, { inputs: { on: 'false', namespace: 'one' } })).statuses.app).toBe(
    'skipped',
  );
});

test('two inputs of one name, and a preset of no input, are faults of the plan', async () => {
  const outputs = {
    a: input('x', z.string()),
    b: input('x', z.string()),
    c: input('dbName', z.string()),
    d: input('db-name', z.string()),
  };
  const { error } = await attempt(plan('p', { outputs, presets: { big: { y: 1 } } }));
  expect([error.code, error.message]).toEqual([
    'INVALID_PLAN',
    expect.stringMatching(/Two inputs are named "x".*\n.*SLIPWAY_INPUT_DB_NAME.*\n.*preset "big" sets "y"/),
  ]);
  expect(() => input('x', 'string')).toThrow('it needs a Standard Schema');
});

test('the inputs as a JSON Schema, from zod, valibot and a library that cannot describe itself', async () => {
  expect(await inputs(sample())).toMatchObject({
    type: 'object',
    required: ['volumeSize', 'token'],
    properties: {
      replicas: { type: 'integer', minimum: 1, default: 1, description: 'How many pods' },
      volumeSize: { enum: ['5Gi', '10Gi'] },
      token: { type: 'string', pattern: '^tk-', writeOnly: true },
    },
  });
  expect(JSON.stringify(await inputs(sample()))).not.toContain('tk-preset');
  const validate = (value = 7) => (typeof value === 'number' ? { value } : { issues: [{ message: 'no' }] });
  const own = input('own', { '~standard': { version: 1, vendor: 'mine', validate } });
  expect((await inputs(plan('p', { inputs: [own] }))).properties).toEqual({
    own: { type: 'number', default: 7 },
  });
});
