import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { InstallError, plan, type RunResult } from 'slipway';
import { helmChart } from 'slipway/steps';
import type { Sandbox } from 'slipway/testing';
import type { Deployment, Scenario, Stage } from './scenario.ts';

export interface Outcome {
  /** Only a run that failed has one. */
  readonly error?: string | undefined;
  readonly rollbackError?: string | undefined;
  /** What Helm's reading commands print. */
  readonly printed?: unknown;
  /** What Slipway reports that it has kept, as `Kind/name`. */
  readonly kept?: readonly string[];
}

// Reading the server's schemas is half of Helm's work, and changes nothing that it writes.
const DEPLOY_FLAGS = ['--timeout=1m', '--disable-openapi-validation'];

export async function actWithHelm(sandbox: Sandbox, scenario: Scenario, stage: Stage): Promise<Outcome> {
  const { name } = scenario;
  const helm = async (args: readonly string[], input = '') => {
    const env = { KUBECONFIG: sandbox.kubeconfig, KUBECACHEDIR: join(dirname(sandbox.kubeconfig), 'cache') };
    const ended = await execa(scenario.helm, [...args, `--namespace=${name}`], { env, input, reject: false });
    return { stdout: ended.stdout, error: ended.failed ? ended.stderr || ended.shortMessage : undefined };
  };
  const deploy = (verb: string[], { chart, values = {} }: Deployment) =>
    helm([...verb, name, chart, '--values=-', ...DEPLOY_FLAGS], JSON.stringify(values));
  const upgrade = ['upgrade', '--reset-values'];

  switch (stage.action) {
    case 'install':
      return deploy(['install'], stage);
    case 'upgrade':
    case 'failed upgrade':
      return deploy(upgrade, stage);
    case 'rollback': {
      const { error } = await deploy(upgrade, stage);
      return { error, rollbackError: error && (await helm(['rollback', name])).error };
    }
    case 'rollback to':
      return helm(['rollback', name, String(stage.revision)]);
    case 'test':
    case 'uninstall':
      return helm([stage.action, name, '--timeout=1m']);
    case 'inspect': {
      const parts = ['values', 'manifest', 'hooks', 'notes'].map((part) => ['get', part, name]);
      const commands = [['list', '--output=json'], ['history', name, '--output=json'], ...parts];
      const results = await Promise.all(commands.map((args) => helm(args)));
      return {
        error: results.find(({ error }) => error)?.error,
        printed: results.map(({ stdout }) => stdout.replaceAll(/"updated":"[^"]+"/g, '"updated":""')),
      };
    }
  }
}

export async function actWithSlipway(sandbox: Sandbox, scenario: Scenario, stage: Stage): Promise<Outcome> {
  const { name, helm, stages, options } = scenario;
  const { chart, values } = 'chart' in stage ? stage : stages[0];
  const step = helmChart(name, {
    chart,
    values,
    adopt: stages[0].by === 'helm',
    rollbackOnFailure: stage.action === 'rollback',
    ...options,
  });
  // The record stays out of the namespace that is compared.
  const subject = plan(name, { namespace: name, stateNamespace: 'default', steps: [step] });
  const keptBy = ({ kept }: RunResult<unknown>) => kept.map(({ object }) => object.replace(/\/.*\//, '/'));
  try {
    const verb = stage.action === 'uninstall' ? sandbox.down : sandbox.up;
    return { kept: keptBy(await verb(subject, { tools: { helm } })) };
  } catch (error) {
    if (!(error instanceof InstallError)) throw error;
    return { error: error.message };
  }
}
